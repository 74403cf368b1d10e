"""The address in links and codes, on machines with the adapters that people really have."""

import mimetypes
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from companion.machine import desktop
from tests.support import KEY
from tests.web.clients import new_game
from web.addresses import LISTENS_ON, own_host
from web.app import create_app

LOOPBACK = "lo 127.0.0.1/8"
WINDOWS_WIFI = "Wi-Fi|Intel(R) Wi-Fi 6 AX201 160MHz"
MACHINES = {
    "a VPN": ("192.168.1.20", ["tun0 10.8.0.2/24", "wlan0 192.168.1.20/24"]),
    "a VPN named by its owner": ("10.0.0.5", ["office 192.168.9.2/32", "enp3s0 10.0.0.5/24"]),
    "Docker and Tailscale": (
        "172.16.4.9",
        [
            "docker0 172.17.0.1/16",
            "br-0a1 192.168.16.1/20",
            "tailscale0 100.80.1.2/32",
            "eth0 172.16.4.9/22",
        ],
    ),
    "a Pi that is a hotspot": ("10.42.0.1", ["docker0 172.17.0.1/16", "wlan0 10.42.0.1/24"]),
    "an iPhone's hotspot": ("172.20.10.3", ["utun4 10.8.0.2/24", "en0 172.20.10.3/28"]),
    "a Mac that shares": ("192.168.2.1", ["bridge101 192.168.64.1/24", "bridge100 192.168.2.1/24"]),
    "Windows": (
        "10.0.0.8",
        [
            "Ethernet 2|VirtualBox Host-Only Ethernet Adapter 192.168.56.1/24",
            "vEthernet (WSL)|Hyper-V Virtual Ethernet Adapter 172.22.0.1/20",
            "Ethernet 3|TAP-Windows Adapter V9 192.168.255.6/24",
            "Ethernet|Realtek PCIe GbE Family Controller 169.254.3.3/16",
            f"{WINDOWS_WIFI} 10.0.0.8/24",
        ],
    ),
    "Windows as a hotspot": (
        "192.168.137.1",
        [
            "NordLynx|NordLynx Tunnel 10.5.0.2/16",
            "Conexão Local* 2|Microsoft Wi-Fi Direct Virtual Adapter #2 192.168.137.1/24",
        ],
    ),
    "only a VPN": ("100.80.1.2", ["tailscale0 100.80.1.2/32"]),
    "no network": ("127.0.0.1", []),
}


@pytest.fixture
def plug(monkeypatch):
    def adapter(line):
        names, _, address = line.rpartition(" ")
        (name, _, description), (ip, prefix) = names.partition("|"), address.split("/")
        ips = [ifaddr.IP(("fe80::1", 0, 1), 64, name), ifaddr.IP(ip, int(prefix), name)]
        return ifaddr.Adapter(name, description or name, ips)

    def plug(*lines):
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [*map(adapter, [LOOPBACK, *lines])])

    return plug


@pytest.mark.parametrize(("reached", "adapters"), MACHINES.values(), ids=MACHINES)
def test_the_link_holds_the_address_that_phones_reach(referee, plug, reached, adapters):
    for order in (adapters, adapters[::-1]):
        plug(*order)
        assert own_host(referee.journal, "0.0.0.0") == reached
    assert own_host(referee.journal, "10.9.9.9") == "10.9.9.9"


def test_the_host_switches_in_invite_and_the_choice_holds_while_that_network_does(app, host, plug):
    app.config[LISTENS_ON], page = "0.0.0.0", new_game(host).removeprefix("/api")
    both = "tun0 10.8.0.2/24", "wlan0 192.168.1.20/24", "eth0 10.1.1.4/24"

    def invites_at(address, by="localhost", visitor="127.0.0.1"):
        shown = host.get(f"http://{by}:8642{page}", environ_base={"REMOTE_ADDR": visitor}).text
        assert f'href="http://{address}:8642{page}/join/' in shown
        return shown

    plug(*both)
    assert 'data-address="10.1.1.4"' in invites_at("192.168.1.20")
    invites_at("192.168.1.20", "10.8.0.2", "10.8.0.2")
    invites_at("10.1.1.4", "10.1.1.4", "10.1.1.77")
    assert host.post("/address", json={"address": "8.8.8.8"}).status_code == 400
    assert host.post("/address", json={"address": "10.1.1.4"}).status_code == 200
    invites_at("10.1.1.4")
    plug("wlan0 192.168.0.3/24")
    assert "data-address" not in invites_at("192.168.0.3")


def test_scripts_are_served_as_scripts_whatever_the_windows_registry_says(referee):
    for suffix in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", suffix)  # as `read_windows_registry` does
    client = create_app(referee, KEY).test_client()
    for file, kind in ("js/game.js", "javascript"), ("css/base.css", "css"), ("icon.svg", "svg"):
        with client.get(f"/static/{file}") as response:
            assert kind in response.mimetype


@pytest.mark.parametrize(
    ("platform", "variables", "terminal", "opens"),
    [
        ("win32", [], True, True),
        ("darwin", [], True, True),
        ("linux", ["WAYLAND_DISPLAY"], True, True),
        ("linux", [], True, False),
        ("linux", ["DISPLAY"], False, False),
        ("linux", ["DISPLAY", "SSH_CONNECTION"], True, False),
        ("darwin", ["SSH_TTY"], True, False),
    ],
)
def test_a_page_opens_only_on_a_desktop(monkeypatch, platform, variables, terminal, opens):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "SSH_TTY"):
        monkeypatch.setenv(name, "set" if name in variables else "")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(isatty=lambda: terminal))
        assert desktop.is_attended(platform) == opens
