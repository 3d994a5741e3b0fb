"""One-to-one matching with the most pairs, and among those the most gain.

This is the Hungarian method by shortest augmenting paths (Jonker and Volgenant 1987), on the links alone. scipy's dense
solver would need the square of the regions in a long document, where they can form one chain. Gains are whole numbers,
so that ties are exact.
"""

from heapq import heappop, heappush

import numpy as np

from kappa_service.arrays import Flags, Ints, starts_of

_PAIR = 1 << 100  # the worth of one more pair: above any sum of gains
_NONE = -1


def best_matching(rows: Ints, columns: Ints, gains: Ints) -> Flags:
    """Flag the links of the best matching, where link i joins rows[i] to columns[i] and is worth gains[i].

    Ties are settled by the numbers of the rows and columns, and not by the order of the links.
    """
    kept: Flags = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    contested = np.flatnonzero(~kept)
    if len(contested):
        contested = contested[np.lexsort((columns[contested], -gains[contested], rows[contested]))]
        rows, columns = (np.unique(ends[contested], return_inverse=True)[1] for ends in (rows, columns))
        kept[contested[_Assignment(rows, columns, gains[contested]).solve()]] = True
    return kept


class _Assignment:
    """Links are sorted by row, the best first. Every matched row holds its best link at the columns' prices."""

    def __init__(self, rows: Ints, columns: Ints, gains: Ints) -> None:
        starts = starts_of(np.bincount(rows))
        # Each row asks for its best column, which goes to the row that gains most.
        wishes = starts[:-1][np.argsort(-gains[starts[:-1]], kind="stable")]
        granted = wishes[np.unique(columns[wishes], return_index=True)[1]]
        of_row, of_column = np.full(len(wishes), _NONE), np.full(columns.max() + 1, _NONE)
        of_row[rows[granted]] = of_column[columns[granted]] = granted

        self.starts: list[int] = starts.tolist()
        self.rows: list[int] = rows.tolist()
        self.columns: list[int] = columns.tolist()
        self.gains: list[int] = gains.tolist()
        self.link_of_row: list[int] = of_row.tolist()
        self.link_of_column: list[int] = of_column.tolist()
        self.prices = [0] * len(of_column)

    def solve(self) -> list[int]:
        """Find a place for each row that did not get its first wish, and return the links that are kept."""
        for row in [row for row, link in enumerate(self.link_of_row) if link == _NONE]:
            self._admit(row)
        return [link for link in self.link_of_row if link != _NONE]

    def _admit(self, newcomer: int) -> None:
        """Make the cheapest chain of moves (found by Dijkstra's search) that ends in a free column or drops a row."""
        columns, gains, prices, holders = self.columns, self.gains, self.prices, self.link_of_column
        reached: dict[int, tuple[int, int]] = {}  # column: its distance, and the link that led there
        queue: list[tuple[int, bool, int, int]] = []  # distance, whether the column is held, column, link
        row, offset = newcomer, 0
        while True:
            heappush(queue, (offset + _PAIR, False, _NONE, row))  # leave this row out
            for link in range(self.starts[row], self.starts[row + 1]):
                if (column := columns[link]) not in reached:
                    heappush(queue, (offset + prices[column] - gains[link], holders[column] != _NONE, column, link))
            distance, is_held, column, link = heappop(queue)
            while column in reached:
                distance, is_held, column, link = heappop(queue)
            if not is_held:
                break
            reached[column] = distance, link
            row, offset = self.rows[holders[column]], distance - prices[column] + gains[holders[column]]

        for passed, (nearer, _) in reached.items():
            prices[passed] += distance - nearer
        row, link = (link, _NONE) if column == _NONE else (self.rows[link], link)
        while True:
            given_up, self.link_of_row[row] = self.link_of_row[row], link
            if link != _NONE:
                holders[columns[link]] = link
            if row == newcomer:
                return
            link = reached[columns[given_up]][1]
            row = self.rows[link]
