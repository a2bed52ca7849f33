#!/usr/bin/env bash
# Regenerates crates/core/data/*.schema from `terraform providers schema -json`.
# Needs terraform on PATH, and a way for it to install the providers.
set -euo pipefail
cd "$(dirname "$0")/.."

dumps=target/provider-schemas
mkdir -p "$dumps"

dump() {
    local provider=$1 version=$2 folder
    folder=$(mktemp -d)
    cat >"$folder/main.tf" <<HCL
terraform {
  required_providers {
    $provider = { source = "hashicorp/$provider", version = "$version" }
  }
}
HCL
    terraform -chdir="$folder" init -input=false >/dev/null
    terraform -chdir="$folder" providers schema -json >"$dumps/$provider-$version.json"
    rm -r "$folder"
}

# One release of each major version, oldest first.
table() {
    local provider=$1 version files=()
    shift
    for version in "$@"; do
        [ -s "$dumps/$provider-$version.json" ] || dump "$provider" "$version"
        files+=("$dumps/$provider-$version.json")
    done
    cargo run --quiet -p plansift-core --example schema_table -- "${files[@]}" >"$dumps/$provider.schema"
    mv "$dumps/$provider.schema" crates/core/data/
}

table azurerm 2.99.0 3.62.1 4.74.0
table aws 3.74.1 4.67.0 5.100.0 6.46.0
