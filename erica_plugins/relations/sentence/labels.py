"""The labels of SemEval and TACRED, and what a label says."""

from erica_plugins.formats.checks import LabelSet

NO_RELATION = frozenset({"Other", "no_relation"})
_FORWARDS, _BACKWARDS = "(e1,e2)", "(e2,e1)"

_SEMEVAL = """Cause-Effect Component-Whole Content-Container Entity-Destination Entity-Origin
    Instrument-Agency Member-Collection Message-Topic Product-Producer"""
_TACRED = {
    "org": """alternate_names city_of_headquarters country_of_headquarters dissolved founded
        founded_by member_of members number_of_employees/members parents
        political/religious_affiliation shareholders stateorprovince_of_headquarters subsidiaries
        top_members/employees website""",
    "per": """age alternate_names cause_of_death charges children cities_of_residence city_of_birth
        city_of_death countries_of_residence country_of_birth country_of_death date_of_birth
        date_of_death employee_of origin other_family parents religion schools_attended siblings
        spouse stateorprovince_of_birth stateorprovince_of_death stateorprovinces_of_residence
        title""",
}

SEMEVAL = LabelSet(
    ["Other", *(name + way for name in _SEMEVAL.split() for way in (_FORWARDS, _BACKWARDS))],
    "SemEval's 19",
)
TACRED = LabelSet(
    ["no_relation", *(f"{kind}:{n}" for kind, names in _TACRED.items() for n in names.split())],
    "TACRED's 42",
)


def undirected(label: str) -> str:
    return label.removesuffix(_FORWARDS).removesuffix(_BACKWARDS)


def head_and_tail(label: str) -> tuple[int, int]:
    return (1, 0) if label.endswith(_BACKWARDS) else (0, 1)
