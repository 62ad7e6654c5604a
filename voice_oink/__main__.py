"""`python -m voice_oink` is the `oink` command."""

from voice_oink.ui.cli import main

raise SystemExit(main())
