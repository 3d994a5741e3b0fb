"""Names each enum or object that the spec repeats, since a generator makes a class of every copy."""

import json
from collections import defaultdict
from collections.abc import Iterator

from kappa_service.service.result_schemas import JsonSchema, reference

# A shape is named after its field, but for these.
_NAMES = {
    "StudyRequest.records": "RatingRecord",
    "StudyRequest.ratings": "RatingsByRater",
    "StudyRequest.weights": "WeightFamily",
    "StudyRequest.benchmark": "BenchmarkName",
    "RegionsRequest.records": "RegionRecord",
    "RegionsRequest.kind": "RegionKind",
    "PreferencesRequest.records": "VoteRecord",
    "Columns.questions": "ColumnsByRater",
    "Candidate.verdict": "CandidateVerdict",
}


def share_shapes(components: dict[str, JsonSchema]) -> None:
    """Replace the copies with references. Each keeps its own description."""
    uses: defaultdict[str, list[tuple[str, JsonSchema]]] = defaultdict(list)
    for owner, component in components.items():
        for field, schema in component.get("properties", {}).items():
            for shape in _shapes_in(schema):
                uses[json.dumps(shape | {"description": None}, sort_keys=True)].append((f"{owner}.{field}", shape))
    for places, copies in (zip(*own, strict=True) for own in uses.values() if len(own) > 1):
        owner, _, field = places[0].partition(".")
        name = next((_NAMES[place] for place in places if place in _NAMES), field.title().replace("_", ""))
        name = owner + name if name in components else name
        components[name] = {key: value for key, value in copies[0].items() if key != "description"}
        for copy in copies:
            for key in components[name]:
                del copy[key]
            copy |= reference(name)


def _shapes_in(schema: JsonSchema) -> Iterator[JsonSchema]:
    if "enum" in schema or schema.get("type") == "object":
        yield schema
        return
    for part in [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *filter(None, [schema.get("items")])]:
        yield from _shapes_in(part)
