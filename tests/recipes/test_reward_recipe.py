from recipes.rewards.held_out import HeldOut

TEXT = "Ilsa Voss , a pilot , founded Kelvar in Orvale in 1998 and left it for Tessick ."


def test_another_copy_of_a_scored_document_is_held_out():
    held_out = HeldOut(["Ilsa_Voss_(pilot)"], [TEXT])
    assert held_out.has("Ilsa Voss", "Other words.")
    assert held_out.has(None, "Later, " + TEXT.replace(" ,", ",").upper())
    assert not held_out.has("Kelvar", "Ilsa Voss, a pilot, founded Kelvar.")
