"""From documents to a knowledge graph, by the relation model and the resolver together."""
