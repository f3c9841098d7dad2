"""Stop with a clear message, before `spacy train` does with a traceback, if the GPU is unusable."""

from spacy_eae.cli.common import GpuId, run_script
from spacy_eae.loading.pipeline import use_gpu


def main(gpu_id: GpuId = -1) -> None:
    use_gpu(gpu_id)


if __name__ == "__main__":
    run_script(main)
