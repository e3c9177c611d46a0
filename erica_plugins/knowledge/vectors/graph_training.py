"""Trains entity vectors on a knowledge base, with PyKEEN's DistMult."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.rows import Triple


@dataclass(frozen=True)
class GraphTraining:
    dimension: int = 64
    epochs: int = 15
    seed: int = 13

    def __post_init__(self) -> None:
        if not find_spec("pykeen"):
            raise InputError("training entity vectors needs PyKEEN: pip install pykeen")
        if min(self.dimension, self.epochs) < 1 or self.seed < 0:
            raise InputError("--dimension and --epochs must be at least 1, and --seed at least 0")

    def __call__(self, triples: Iterable[Triple]) -> Iterator[tuple[str, np.ndarray]]:
        import torch
        from pykeen.models import DistMult
        from pykeen.training import SLCWATrainingLoop
        from pykeen.triples import CoreTriplesFactory

        entities: dict[str, int] = {}
        relations: dict[str, int] = {}
        numbered = (
            table.setdefault(id_, len(table))
            for triple in triples
            for table, id_ in zip((entities, relations, entities), triple, strict=True)
        )
        rows = torch.from_numpy(np.fromiter(numbered, np.int64)).view(-1, 3)
        if len(entities) < 2:
            raise InputError("found no triple between two entities to train on")
        graph = CoreTriplesFactory(rows, len(entities), len(relations))
        model = DistMult(
            triples_factory=graph,
            embedding_dim=self.dimension,
            loss="crossentropy",
            regularizer=None,
            relation_initializer="normal",
            random_seed=self.seed,
        )
        loop = SLCWATrainingLoop(
            model=model,
            triples_factory=graph,
            optimizer=torch.optim.Adam(model.parameters(), lr=0.03, fused=True),
            # Against entities of the right type, since the reward must tell those apart.
            negative_sampler="pseudotyped",
            negative_sampler_kwargs={"num_negs_per_pos": 8},
            automatic_memory_optimization=False,
        )
        loop.train(graph, self.epochs, batch_size=8192, use_tqdm_batch=False, pin_memory=False)
        yield from zip(entities, model.entity_representations[0]().detach().numpy(), strict=True)
