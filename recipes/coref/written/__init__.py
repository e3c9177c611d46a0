"""Short model-written texts, in which gender, number or wording alone decides each link."""
