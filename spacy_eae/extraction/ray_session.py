"""Joining a Ray cluster, or starting a private one on this machine."""

import logging
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

from ..errors import EAEError
from ..process import set_environment

LOCAL = "local"
SECONDS_TO_CONNECT = 10
# What `~` stands for, and what it does on Windows.
HOME_VARIABLES = ("HOME", "USERPROFILE")


def check_ray(address: str) -> None:
    """Refuse to go on without Ray Data, or with an address that it cannot use."""
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise EAEError('--ray needs Ray Data. In the spacy-eae checkout, run: pip install ".[ray]"')
    if "://" in address:
        raise EAEError(
            f"--ray {address}: Ray Data runs from a machine of the cluster. Run the command there "
            "with --ray auto, or send it there with `ray job submit`."
        )


@contextmanager
def open_ray_session(address: str) -> Iterator[None]:
    """Join the cluster at an address for the block, or start a private one for "local"."""
    options = {}
    with ExitStack() as stack:
        if address == LOCAL:
            workers = {"env_vars": dict.fromkeys(HOME_VARIABLES, str(Path.home()))}
            options = {"include_dashboard": False, "runtime_env": workers}
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(set_environment(make_private_environment(home)))
        # Not before, since Ray reads the environment as it is imported.
        import ray

        try:
            _check_reachable(address)
            ray.init(address, logging_level=logging.ERROR, **options)
        except (OSError, OverflowError, ValueError, ray.exceptions.RayError) as error:
            raise EAEError(f"Cannot use Ray at '{address}': {error}") from None
        stack.callback(ray.shutdown)
        yield


def _check_reachable(address: str) -> None:
    """Try an address once, where Ray would go on trying a wrong one for minutes."""
    host, _, port = address.rpartition(":")
    if host:
        socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_CONNECT).close()


def make_private_environment(home: Path) -> dict[str, str]:
    """Give variables for a Ray that listens on loopback, wants a token, and calls no other host."""
    # Even with usage statistics off, Ray asks the clouds' metadata servers unless it has this file.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return {
        **dict.fromkeys(HOME_VARIABLES, str(home)),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
        # Despite its name, this keeps Ray to loopback on Linux too.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        # At Ray's own 15, a worker gets a thirtieth of a core that another program uses.
        "RAY_worker_niceness": "0",
    }
