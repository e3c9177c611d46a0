"""The paper's t-SNE pictures: entities by type and pairs by relation, for several encoders."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import MeanPooler
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, replacing
from erica_plugins.modeling.field import UNTYPED

Groups = dict[str, list[tuple[int, ...]]]
"""For each label, its points. A point is one entity or two, counted through all documents."""

MAX_LABELS = 10  # As many colours as can be told apart.


def plot_embeddings(
    encoders: Sequence[str],
    documents: Sequence[Document],
    output: StrPath,
    points_per_label: int = 100,
    seed: int = 0,
) -> None:
    """One column for each encoder. Every column shows the same entities and pairs."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from sklearn.manifold import TSNE

    figure = Figure(figsize=(4.5 * len(encoders) + 3, 9), layout="constrained")
    if Path(output).suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{output}: end the name in .png, .svg or .pdf")
    rows = labelled_points(documents, points_per_label, Random(seed))
    # Labels are users' text, in which $ starts no formula.
    with rc_context({"text.parse_math": False}):
        grid = figure.subplots(len(rows), len(encoders), squeeze=False)
        for column, name in zip(grid.T, encoders, strict=True):
            entities = _entity_vectors(DocumentEncoder(name).eval(), documents)
            for axes, (kind, groups) in zip(column, rows.items(), strict=True):
                vectors = entities[torch.tensor([p for g in groups.values() for p in g])].flatten(1)
                tsne = TSNE(
                    perplexity=min(30, (len(vectors) - 1) / 2), metric="cosine", random_state=seed
                )
                places = torch.from_numpy(tsne.fit_transform(vectors.numpy()))
                for part in places.split([len(group) for group in groups.values()]):
                    axes.scatter(*part.T, s=9)
                axes.set(title=f"{Path(name).name}: {kind}", xticks=[], yticks=[])
        for axes, groups in zip(grid[:, -1], rows.values(), strict=True):
            labels = [label if len(label) <= 32 else label[:31] + "…" for label in groups]
            axes.legend(axes.collections, labels, loc="center left", bbox_to_anchor=(1, 0.5))
        with replacing(output) as draft:
            figure.savefig(draft, dpi=90)


def labelled_points(documents: Sequence[Document], limit: int, rng: Random) -> dict[str, Groups]:
    """A sample of the points of the most frequent entity types and relations."""
    rows: dict[str, Groups] = {"entities": defaultdict(list), "relations": defaultdict(list)}
    shift = 0
    for document in documents:
        for index, entity in enumerate(document.entities or (), shift):
            rows["entities"][entity.type or UNTYPED].append((index,))
        for r in document.relations or ():
            rows["relations"][r.name or r.relation].append((r.head + shift, r.tail + shift))
        shift += len(document.entities or ())
    for kind, groups in rows.items():
        frequent = sorted(groups.items(), key=lambda item: -len(item[1]))[:MAX_LABELS]
        rows[kind] = {label: rng.sample(g, min(len(g), limit)) for label, g in frequent}
        if sum(map(len, rows[kind].values())) < 3:
            raise InputError(f"the documents give fewer than 3 {kind} to plot")
    return rows


@torch.no_grad()
def _entity_vectors(encoder: DocumentEncoder, documents: Sequence[Document]) -> Tensor:
    return torch.cat([MeanPooler()(*encoder.encode([d]), d.entity_ranges()) for d in documents])
