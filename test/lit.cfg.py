"""Lets lit find the top-level configuration from the path of any test."""

# lit defines `config` and `lit_config` before it runs this file.
# ruff: noqa: F821

from pathlib import Path

lit_config.load_config(config, str(Path(__file__).resolve().parent.parent / "lit.cfg.py"))
