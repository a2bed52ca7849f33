#!/usr/bin/env bash
# Writes the man page and the completions for a release, under the names that each shell looks for.
set -euo pipefail

[ $# = 2 ] || {
    echo "usage: manuals.sh PLANSIFT FOLDER" >&2
    exit 1
}
plansift=$1 folder=$2

mkdir -p "$folder/completions"
"$plansift" --man >"$folder/plansift.1"
"$plansift" --completions bash >"$folder/completions/plansift.bash"
"$plansift" --completions zsh >"$folder/completions/_plansift"
"$plansift" --completions fish >"$folder/completions/plansift.fish"
"$plansift" --completions powershell >"$folder/completions/plansift.ps1"
