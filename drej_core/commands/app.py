"""`drej app`: Streamlit on the installed pages."""

import runpy
import socket
import sys
from argparse import Namespace
from importlib.resources import files

import psutil

from drej_core.errors import InputError
from drej_core.workers.pool import shared_pool


def server_settings(options: Namespace) -> dict[str, str]:
    if not 1 <= options.port <= 65535:
        raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
    settings = {"server.address": "127.0.0.1", "server.port": str(options.port)}
    if options.no_browser:
        settings["server.headless"] = "true"
    if options.classroom:
        settings |= {"server.address": "0.0.0.0", "browser.serverAddress": network_addresses()[0]}
    return settings


def network_addresses() -> list[str]:
    """Read from the network cards: no packet is sent."""
    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not entry.address.startswith(("127.", "169.254."))
    ]
    if not found:
        raise InputError("This machine is on no network, so a class cannot reach it.")
    return found


def run(options: Namespace) -> None:
    flags = [f"--{name}={value}" for name, value in server_settings(options).items()]
    if options.classroom:
        links = " or ".join(f"http://{address}:{options.port}" for address in network_addresses())
        print(f"Share with the class: {links}\nAnyone on this network can open it.", flush=True)
    shared_pool()  # the workers load torch while the server starts
    sys.argv = ["streamlit", "run", str(files("drej_app") / "main.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
