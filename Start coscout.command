#!/bin/sh
# Double-click this on macOS, or run it on Linux. It installs coscout with uv, and opens the app.
cd "$(dirname "$0")" || exit
export PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin"
export UV_SYSTEM_CERTS=1  # hospital networks inspect TLS

if [ "$(uname)" = Darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" != 1 ]; then
  echo "A Mac with an Intel processor needs another way to install: see docs/install.md."
  exit 1
fi
if ! command -v uv >/dev/null; then
  printf "coscout is installed by uv, a free program from astral.sh. Download uv now? [y/n] "
  read -r answer
  case $answer in [yY]*) curl -LsSf https://astral.sh/uv/install.sh | sh ;; *) exit 1 ;; esac
fi

install_coscout() { uv tool install -p ">=3.11,<3.15" -c constraints.txt --editable . "$@"; }

echo "Starting coscout. The first time, it downloads about 250 MB."
if ! install_coscout --offline 2>/dev/null && ! install_coscout; then
  echo "coscout could not be installed. docs/install.md says what to try."
  exit 1
fi
exec "$(uv tool dir --bin)/coscout" open "$@"
