"""A card's own mixer, a screen without speakers, and underruns. The cards are ALSA's loopback,
under the names of a Pi's and with controls like theirs."""

import pytest
from cabinet import until
from test_upkeep import python

pytestmark = pytest.mark.slow

# From -102.39 dB to +4 dB in hundredths, as the jack's driver has it.
LEVEL = """iface MIXER name 'PCM Playback Volume' value {} comment {{ access 'read write user'
type INTEGER count 1 range '-10239 - 400' tlv '0000000100000008ffffd80100010001' }}"""
# alsactl cannot add a control of bytes. The requests are ELEM_ADD, and ELEM_WRITE.
ELD = """
import contextlib, fcntl, os, struct
card = os.open("/dev/snd/controlC" + os.readlink("/proc/asound/vc4hdmi")[4:], os.O_RDWR)
name = struct.pack("4xI8x48s", 3, b"ELD")
with contextlib.suppress(OSError):
    fcntl.ioctl(card, 0xC1105517, bytearray(name + struct.pack("3I196x", 4, 3, 8)))
eld = bytes.fromhex("1000060000{}00000")
fcntl.ioctl(card, 0xC4C85513, bytearray(name + struct.pack("8x1152s", eld)))
"""


def set_control(machine, card, control):
    machine.write("/run/state", f"state.{card} {{ control.99 {{ {control} }} }}")
    machine.run(f"alsactl -f /run/state -I restore {card}")


@pytest.fixture
def pi_cards(cabinet, machine, afterwards):
    driver = "/sys/bus/platform/drivers/snd_aloop"
    for number, name in enumerate(("Headphones", "vc4hdmi")):
        afterwards(f"cd {driver}; echo snd_aloop.{number} >unbind; echo snd_aloop.{number} >bind")
        machine.sh(f"printf {name} >/sys/devices/platform/snd_aloop.{number}/sound/card*/id")
    afterwards("systemctl stop cabinet")


def sound_after_a_start(cabinet):
    cabinet.write_config({"sound.device": "auto", "sound.attract": "never"})
    cabinet.restart()
    return cabinet.wait_for(lambda state: state["sound"]["device"])["sound"]


def test_auto_passes_over_a_screen_without_speakers_and_turns_up_the_jack(
    cabinet, machine, pi_cards
):
    python(machine, ELD.format(1))
    assert "vc4hdmi" in sound_after_a_start(cabinet)["device"]

    python(machine, ELD.format(0))
    set_control(machine, "Headphones", LEVEL.format(-2000))
    sound = sound_after_a_start(cabinet)
    assert ("Headphones" in sound["device"], sound["mixer"]) == (True, None)
    assert "[0.00dB]" in machine.sh("amixer -c Headphones sget PCM")

    machine.sh("amixer -c Headphones -- sset PCM -30dB")
    assert "-30 dB" in sound_after_a_start(cabinet)["mixer"]
    assert "alsamixer -c Headphones" in machine.run("cabinet doctor")[1]


@pytest.mark.slow
def test_underruns_are_counted_and_lengthen_the_buffer(cabinet, machine):
    def sound_after_a_stall():
        machine.sh(f"kill -STOP {process}; sleep 0.5; kill -CONT {process}; sleep 0.5")
        return cabinet.state()["sound"]

    cabinet.configure({"sound.device": "Loopback", "sound.attract": "always"})
    process = cabinet.state()["pid"]
    assert until(sound_after_a_stall, lambda sound: sound["buffer_ms"] == 200)["underruns"] >= 4
    assert "underruns; its buffer is 200 ms" in machine.sh("cabinet status")
