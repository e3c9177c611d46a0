from erica_plugins.text.shapes import NUM_SHAPES, word_shape


def test_shapes_keep_the_numbers_that_models_were_trained_with():
    words = ["$", "mill", "Oslo", "U.S.", "K.", "McKay", "12", "1980s", "3.5", "B52", ",", "Corp."]
    assert [word_shape(word) for word in words] == list(range(NUM_SHAPES))
    assert word_shape("Kel-\nvar") == word_shape("O'Neil") == word_shape("Oslo")
