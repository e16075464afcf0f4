"""`drej app`: Streamlit on the installed pages."""

import re
import runpy
import socket
import sys
from argparse import Namespace
from importlib import import_module
from importlib.resources import files
from typing import Any

import psutil

from drej_core.errors import InputError
from drej_core.paths import class_file
from drej_core.workers.pool import shared_pool

_EVERY_ADDRESS = "0.0.0.0"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}")
_VIRTUAL_CARD = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|u?tun|tap|wg|tailscale|vmware", re.I)


def server_settings(options: Namespace) -> dict[str, Any]:
    if not 1 <= options.port <= 65535:
        raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
    if options.new_class and not options.classroom:
        raise InputError("--new-class needs --classroom.")
    settings: dict[str, Any] = {"server.address": _host(options), "server.port": options.port}
    if options.no_browser:
        settings["server.headless"] = True
    if options.classroom:
        settings["browser.serverAddress"] = _shared_addresses(options)[0]
    return settings


def _host(options: Namespace) -> str:
    if options.host is None:
        return _EVERY_ADDRESS if options.classroom else "127.0.0.1"
    if not _LOOPBACK.fullmatch(options.host):
        if not options.classroom:
            raise InputError(f"--host {options.host} is not loopback, so it needs --classroom.")
        if options.host not in (own := [_EVERY_ADDRESS, *network_addresses()]):
            raise InputError(f"--host must be 127.0.0.1 or one of {', '.join(own)}.")
    return options.host


def _shared_addresses(options: Namespace) -> list[str]:
    host = _host(options)
    return network_addresses() if host == _EVERY_ADDRESS else [host]


def network_addresses() -> list[str]:
    """Read from the network cards: no packet is sent. Those of containers and VPNs come last."""
    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    cards = sorted(psutil.net_if_addrs().items(), key=lambda it: bool(_VIRTUAL_CARD.match(it[0])))
    found = [
        entry.address
        for name, entries in cards
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not entry.address.startswith(("127.", "169.254."))
    ]
    if not found:
        raise InputError("This machine is on no network, so a class cannot reach it.")
    return found


def run(options: Namespace) -> None:
    settings, pages = server_settings(options), files("drej_app")
    shared_pool()  # the workers load torch while the server starts
    if options.classroom:
        sys.path.insert(0, str(pages))  # as Streamlit does for the pages, which share its modules
        import_module("live_class.server").serve(
            class_file(), options.new_class, _shared_addresses(options), settings
        )
        return
    flags = [f"--{name}={value}" for name, value in settings.items()]
    sys.argv = ["streamlit", "run", str(pages / "main.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
