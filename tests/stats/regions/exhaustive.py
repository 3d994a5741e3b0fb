"""The definitions, in exact fractions and by trying every matching."""

from fractions import Fraction
from itertools import combinations


def iou(one, other):
    a, b = (region.get("box") or [region["start"], 0, region["end"], 1] for region in (one, other))
    shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    return Fraction(shared, sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b)) - shared)


def best_matching(first, second, overlap):
    """The most pairs, then the most IoU, then the most equal labels."""
    if not first:
        return 0, 0, 0
    region, best = first[0], best_matching(first[1:], second, overlap)
    for i, partner in enumerate(second):
        if (shared := iou(region, partner)) > 0 and shared >= overlap:
            pairs, total, equal = best_matching(first[1:], second[:i] + second[i + 1 :], overlap)
            best = max(best, (pairs + 1, total + shared, equal + (region["label"] == partner["label"])))
    return best


def figures(subjects, overlap):
    """The F1 blind to labels, the F1 within labels, and the mean IoU of the latter's matches.

    `subjects` has a list of regions for each rater who saw each.
    """
    blind = labelled = total_iou = regions = 0
    for raters in subjects:
        for first, second in combinations(raters, 2):
            weight = Fraction(1, len(raters) - 1)
            blind += weight * best_matching(first, second, overlap)[0]
            for label in {region["label"] for region in first}:
                own = ([region for region in side if region["label"] == label] for side in (first, second))
                pairs, iou_of_pairs, _ = best_matching(*own, overlap)
                labelled, total_iou = labelled + weight * pairs, total_iou + weight * iou_of_pairs
            regions += weight * (len(first) + len(second))
    if not regions:
        return None, None, None
    return float(2 * blind / regions), float(2 * labelled / regions), float(total_iou / labelled) if labelled else None
