"""A Debian of our own, as a folder and as a virtual machine without a network. It needs root, mmdebstrap and qemu."""

import platform
import re
import socket
import subprocess
from pathlib import Path

from rig.session import Session, wait_for

ARCH, MACHINE, SERIAL = {
    "aarch64": ("arm64", ["-M", "virt", "-cpu", "cortex-a72"], "ttyAMA0"),
    "x86_64": ("amd64", [], "ttyS0"),
}[platform.machine()]

SHELL = f"""
[Service]
ExecStart=/bin/sh
Environment=PS1=
TTYPath=/dev/{SERIAL}
StandardInput=tty-force
Type=idle
"""


def bootstrap(root: Path, *packages: str) -> Path:
    include = ",".join(["default-jre-headless", "adduser", *packages])
    subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", f"--include={include}", "bookworm", root], check=True)
    (root / "etc/hosts").write_text("127.0.0.1 localhost guest\n")
    (root / "etc/hostname").write_text("guest\n")
    return root


def bootable(root: Path) -> Path:
    return bootstrap(root, "systemd-sysv", "udev", f"linux-image-cloud-{ARCH}")


def install_unit(root: Path, name: str, text: str) -> None:
    """Starts it at boot, unless it is a template."""
    (root / "etc/systemd/system" / name).write_text(text)
    if "@" not in name:
        (root / "etc/systemd/system/multi-user.target.wants" / name).symlink_to(f"../{name}")


def boot(session: Session, root: Path) -> "Guest":
    install_unit(root, "shell.service", SHELL)
    disk, serial = session.folder / "disk", session.folder / "serial"
    subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", root, disk, "4G"], check=True, stdout=subprocess.DEVNULL)
    session.spawn("qemu", [
        f"qemu-system-{platform.machine()}", *MACHINE, "-accel", "tcg", "-m", "2G", "-nodefaults", "-nic", "none", "-display", "none",
        "-kernel", next(root.glob("boot/vmlinuz-*")), "-initrd", next(root.glob("boot/initrd.img-*")),
        "-append", f"root=/dev/vda rw quiet console={SERIAL} systemd.mask=serial-getty@{SERIAL}.service",
        "-drive", f"file={disk},format=raw,if=virtio,cache=unsafe", "-device", "virtio-rng-pci",
        "-serial", f"unix:{serial},server=on,wait=off",
    ])
    wait_for("serial port", serial.exists)
    return Guest(serial)


class Guest:
    """A root shell on the machine's serial port."""

    def __init__(self, serial: Path) -> None:
        self.sent = 0
        self.port = socket.socket(socket.AF_UNIX)
        self.port.connect(str(serial))
        wait_for("shell in the guest", self._answers, 900)

    def _answers(self) -> bool:
        try:
            return self.run("stty -echo", 10) is not None
        except TimeoutError:
            return False

    def run(self, command: str, seconds: float = 1800) -> str:
        """What it printed."""
        self.sent += 1
        self.port.settimeout(seconds)
        self.port.sendall(f"printf '<%s>' {self.sent}; ({command}) </dev/null 2>&1 | cat; printf '</%s>' {self.sent}\n".encode())
        heard = ""
        while not (answer := re.search(f"<{self.sent}>(.*)</{self.sent}>", heard, re.DOTALL)):
            if not (more := self.port.recv(65536)):
                raise RuntimeError("the guest has stopped")
            heard += more.decode(errors="replace")
        return answer[1].replace("\r", "").strip()
