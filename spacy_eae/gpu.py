"""Switching spaCy and torch to a GPU."""

from thinc.api import require_gpu
from thinc.compat import has_cupy, has_torch_cuda_gpu

from .errors import EAEError


def use_gpu(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    if not has_cupy:
        raise EAEError(
            f"GPU {gpu_id} was asked for, but spaCy needs CuPy for that. Install it with "
            'pip install ".[gpu]" in the spacy-eae checkout, or use the CPU with GPU id -1.'
        )
    if not has_torch_cuda_gpu:
        raise EAEError("torch sees no GPU. Install a CUDA build of it, and check the driver.")
    require_gpu(gpu_id)
