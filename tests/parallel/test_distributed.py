import weakref

from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from erica_plugins.parallel.distributed import run_worker


def test_a_worker_frees_its_model_before_it_leaves_the_group(tmp_path):
    """In the other order, a loaded machine now and then hangs for good."""
    was_in_group = []

    def work(rank):
        distributed.init_process_group("gloo", f"file://{tmp_path}/store", rank=rank, world_size=1)
        model = DistributedDataParallel(nn.Linear(1, 1))
        model.cycle = [model]  # As a trainer and its callbacks refer to each other.
        weakref.finalize(model, lambda: was_in_group.append(distributed.is_initialized()))

    run_worker(0, work)
    assert was_in_group == [True] and not distributed.is_initialized()
