"""Joining a Ray cluster, or starting a private one on this machine."""

import logging
import os
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

from ..errors import EAEError

LOCAL = "local"
SECONDS_TO_CONNECT = 10
# What `~` stands for, and what it does on Windows.
HOME_VARIABLES = ("HOME", "USERPROFILE")


def check_ray(address: str) -> None:
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise EAEError('--ray needs Ray Data. In the spacy-eae checkout, run: pip install ".[ray]"')
    if "://" in address:
        raise EAEError(
            f"--ray {address}: Ray Data runs from a machine of the cluster. Run the command there "
            "with --ray auto, or send it there with `ray job submit`."
        )


@contextmanager
def ray_session(address: str) -> Iterator[None]:
    options = {}
    with ExitStack() as stack:
        if address == LOCAL:
            workers = {"env_vars": dict.fromkeys(HOME_VARIABLES, str(Path.home()))}
            options = {"include_dashboard": False, "runtime_env": workers}
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(patch.dict(os.environ, private_environment(home)))
        # Not before, since Ray reads the environment as it is imported.
        import ray

        try:
            _knock(address)
            ray.init(address, logging_level=logging.ERROR, **options)
        except (OSError, OverflowError, ValueError, ray.exceptions.RayError) as error:
            raise EAEError(f"Cannot use Ray at '{address}': {error}") from None
        stack.callback(ray.shutdown)
        yield


def _knock(address: str) -> None:
    """Ray would go on trying a wrong address for minutes."""
    host, _, port = address.rpartition(":")
    if host:
        socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_CONNECT).close()


def private_environment(home: Path) -> dict[str, str]:
    """Variables for a Ray that listens on loopback only, wants a token, and calls no other host."""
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
    }
