"""Where each data set is published, and how its files are laid out for our configs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from erica_plugins.experiments.downloads.splits import split_gum, split_litbank, split_mrpc


class Download(NamedTuple):
    url: str
    name: str
    """The file to write. A `.gz` is unpacked if this name does not end so."""
    members: Mapping[str, str] = {}
    """For a zip file, in place of that: a folder for the members that match each pattern."""


class DataSet(NamedTuple):
    credit: str
    downloads: list[Download]
    note: str = ""
    arrange: Callable[[Path], None] | None = None


_GITHUB = "https://raw.githubusercontent.com"
_DOCRED = "https://huggingface.co/datasets/thunlp/docred/resolve/main/data"
_GLUE = "https://dl.fbaipublicfiles.com/glue/data"
_MRPC = "https://dl.fbaipublicfiles.com/senteval/senteval_data"
_DRIVE = "https://drive.usercontent.google.com/download?export=download&confirm=t&id="
_WIKI80 = f"{_GITHUB}/thunlp/RE-Context-or-Names/HEAD/finetune/supervisedRE/data/wiki80"
_OPENNRE = "https://thunlp.oss-cn-qingdao.aliyuncs.com/opennre/benchmark/wiki80"
_RELATION_NAMES = Download(f"{_DOCRED}/rel_info.json.gz", "rel_info.json")
_GLUE_ARCHIVES = {"QQP": "QQP-clean", "QNLI": "QNLIv2"}

PUBLIC = {
    "docred": DataSet(
        "DocRED: Yao et al., 2019",
        [
            Download(f"{_DOCRED}/train_annotated.json.gz", "train.json"),
            Download(f"{_DOCRED}/dev.json.gz", "dev.json"),
            Download(f"{_DOCRED}/test.json.gz", "blind_test.json"),
            _RELATION_NAMES,
        ],
    ),
    "redocred": DataSet(
        "Re-DocRED: Tan et al., 2022; MIT",
        [
            *(
                Download(f"{_GITHUB}/tonytan48/Re-DocRED/main/data/{s}_revised.json", f"{s}.json")
                for s in ("train", "dev", "test")
            ),
            _RELATION_NAMES,
        ],
        "The bundled model was trained on most of this dev.json: score it on test.json.",
    ),
    "semeval": DataSet(
        "SemEval-2010 Task 8: Hendrickx et al., 2010; CC BY 3.0",
        [
            Download(
                _DRIVE + "0B_jQiLugGTAkMDQ5ZjZiMTUtMzQ1Yy00YWNmLWJlZDYtOWY1ZDMwY2U4YjFk",
                "SemEval2010_task8_all_data.zip",
                {"*_training/TRAIN_FILE.TXT": ".", "*_testing_keys/TEST_FILE_FULL.TXT": "."},
            )
        ],
    ),
    "wiki80": DataSet(
        "Wiki80: Han et al., 2018 and 2019; partitions by Peng et al., 2020; MIT",
        [
            *(
                Download(f"{_WIKI80}/{n}", n)
                for n in ("train_0.01.txt", "train_0.1.txt", "train.txt", "dev.txt", "test.txt")
            ),
            Download(f"{_OPENNRE}/wiki80_rel2id.json", "rel2id.json"),
        ],
    ),
    "wikihop": DataSet(
        "WikiHop: Welbl, Stenetorp and Riedel, 2018; CC BY-SA 3.0",
        [
            Download(
                _DRIVE + "1ytVZ4AhubFDOEL7o7XrIRIyhU8g9wvKA",
                "qangaroo_v1.1.zip",
                {"qangaroo_v1.1/wikihop/*.json": "."},
            )
        ],
    ),
    "glue": DataSet(
        "GLUE: Wang et al., 2018; each task has its own authors and terms",
        [
            *(
                Download(f"{_GLUE}/{name}.zip", f"{name}.zip", {f"{task}/*.tsv": task})
                for task in ("CoLA", "SST-2", "STS-B", "QQP", "MNLI", "QNLI", "RTE", "WNLI")
                for name in [_GLUE_ARCHIVES.get(task, task)]
            ),
            Download(f"{_MRPC}/msr_paraphrase_train.txt", "MRPC/train.tsv"),
            Download(f"{_MRPC}/msr_paraphrase_test.txt", "MRPC/test.tsv"),
            Download(f"{_GLUE}/mrpc_dev_ids.tsv", "MRPC/dev_ids.tsv"),
        ],
        "The configs in training_configs/paper/ read these files.",
        split_mrpc,
    ),
    "gap": DataSet(
        "GAP: Webster, Recasens, Axelrod and Baldridge, 2018; Apache 2.0",
        [
            Download(f"{_GITHUB}/google-research-datasets/gap-coreference/master/{name}", name)
            for name in ("gap-development.tsv", "gap-validation.tsv", "gap-test.tsv")
        ],
    ),
    "litbank": DataSet(
        "LitBank: Bamman, Lewke and Mansoor, 2020; CC BY 4.0",
        [
            Download(
                "https://github.com/dbamman/litbank/archive/HEAD.zip",
                "litbank.zip",
                {"*/coref/conll/*.conll": "."},
            ),
            *(
                Download(
                    f"{_GITHUB}/dbamman/lrec2020-coref/HEAD/data/litbank_tenfold_splits/0/{name}",
                    name,
                )
                for name in ("train.ids", "dev.ids", "test.ids")
            ),
        ],
        arrange=split_litbank,
    ),
    "gum": DataSet(
        "GUM: Zeldes, 2017; OntoGUM: Zhu, Pradhan and Zeldes, 2021; some genres are non-commercial",
        [
            Download(
                "https://github.com/amir-zeldes/gum/archive/HEAD.zip",
                "gum.zip",
                {"*/coref/ontogum/conll/*.conll": ".", "*/splits.md": "."},
            )
        ],
        arrange=split_gum,
    ),
}

BY_HAND = {
    "tacred": "is licensed by the Linguistic Data Consortium, as LDC2018T24. Put the files of its "
    "data/json/ in data/tacred/",
    "ontonotes": "is licensed by the Linguistic Data Consortium, as LDC2013T19. Convert it with "
    "the CoNLL-2012 shared task's scripts; training_configs/paper/coref_ontonotes.jsonnet has the "
    "paths",
    "figer": "is published by the GitHub project xiaoling/figer, with its training set in a binary "
    "format. Put exp.label, and a JSON copy of the training set as train.json, in data/figer/",
}
