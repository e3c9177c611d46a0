"""The words that names are built with, in lower case and with no accent or full stop."""

from erica_plugins.text.phrases import PREPOSITIONS, Kind, word_set


def _table(rows: str) -> dict[str, str]:
    """From each word of a row to the row's first. Commas part the rows."""
    return {word: row.split()[0] for row in rows.split(",") for word in row.split()}


TITLE_GENDERS = {
    **dict.fromkeys(
        word_set("mr mister sir lord king prince duke baron count father fr brother uncle herr"),
        Kind.HE,
    ),
    **dict.fromkeys(
        word_set(
            "mrs ms miss madam madame mme mlle dame lady queen princess duchess baroness countess "
            "empress sister aunt frau"
        ),
        Kind.SHE,
    ),
}
TITLES = TITLE_GENDERS.keys() | word_set(
    "mx dr doctor prof professor rev reverend pastor rabbi imam bishop archbishop cardinal pope "
    "emperor president pres vice prime minister premier chancellor secretary senator sen rep "
    "representative congressman congresswoman gov governor mayor ambassador judge justice gen "
    "general col colonel maj major capt captain lt lieutenant sgt sergeant adm admiral commander "
    "officer detective inspector chief executive chairman chairwoman ceo director coach hon"
)
TAKES_A_SURNAME = word_set("mr mister mrs ms mx dr doctor prof professor")
GENERATIONS = _table("jr junior, sr senior, ii, iii, iv")
DEGREES = word_set("phd md esq obe mbe cbe qc kc mp")
LEGAL_FORMS = _table(
    "ltd limited, inc incorporated, corp corporation, co company, plc, llc, llp, lp, gmbh, ag, "
    "sa, nv, bv, ab, as, asa, oy, oyj, spa, srl, pty, pvt, kk, se"
)
SHORT_WORDS = _table(
    "saint st, mount mt, fort ft, university univ, department dept, brothers bros, "
    "international intl, association assn, center centre, organization organisation"
)
LITTLE_WORDS = PREPOSITIONS | word_set(
    "the and a an de del della der den des di da do dos du la le les el al van von bin ibn y v vs"
)
CORPORATE_WORDS = word_set(
    "group holding holdings industries international enterprises partners technologies systems "
    "brothers sons fc club football party"
)
"""A firm or a club is often named without these."""
ORGANISATION_WORDS = CORPORATE_WORDS | word_set(
    "university college school academy institute hospital museum library church bank council "
    "committee commission ministry department agency authority office bureau court parliament "
    "senate congress assembly government army navy force corps police association society union "
    "league federation foundation organization company corporation airlines airways railway motors "
    "electric energy records press times news service services center trust fund board team"
)
PLACE_WORDS = word_set(
    "city town village county district province state states region republic kingdom empire island "
    "islands river lake sea ocean bay valley mountains street road avenue square park bridge "
    "airport station harbour harbor castle stadium"
)
THING_WORDS = word_set("war award awards prize cup act treaty festival games championship day")
KIND_WORDS = ORGANISATION_WORDS | PLACE_WORDS | THING_WORDS
"""These say what kind of thing has the name, and that it is no person."""
STATE_WORDS = word_set(
    "city town state province republic kingdom commonwealth principality federation federal "
    "peoples islamic of the"
)
"""What stands before a place's name in its official form."""
MAKES_ANOTHER_NAME = word_set(
    "new old north south east west northern southern eastern western central upper lower great "
    "greater little port fort saint san santa los las lake cape"
)
"""York is not New York."""
DAYS_AND_MONTHS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december"
)
NICKNAMES = _table(
    "william bill billy will, robert bob bobby rob, richard dick rick, james jim jimmy, "
    "john johnny, joseph joe, thomas tom tommy, michael mike, david dave, anthony tony, "
    "edward ed eddie ted, charles charlie chuck, andrew andy, stephen steve, nicholas nick, "
    "lawrence larry, daniel danny, elizabeth liz beth betty, margaret maggie peggy, "
    "katherine kate kathy, susan sue, jennifer jenny, rebecca becky"
)
