"""The Mind as an offline voice-assistant party game. The rules are importable as `voicemind.rules`."""

import os

# onnxruntime otherwise sends usage data to its makers. This must come before the hub or Piper imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# CTranslate2's threads otherwise spin for so long that a busy machine hears half as fast.
os.environ.setdefault("GOMP_SPINCOUNT", "5000")

__version__ = "0.2.0"

__all__ = ["__version__"]
