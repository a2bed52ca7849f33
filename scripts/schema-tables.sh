#!/usr/bin/env bash
# Regenerates crates/core/data/*.schema and fixtures/schemas from `terraform providers schema -json`.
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
    cargo run --quiet -p plansift-core --example schema_table -- --complete "${files[@]}" |
        gzip -9n >"fixtures/schemas/$provider.schema.gz"
}

table azurerm 2.99.0 3.62.1 4.74.0
table aws 3.74.1 4.67.0 5.100.0 6.46.0
table azuread 2.53.1 3.8.0
table google 4.84.0 5.42.0 6.49.2 7.33.0
table helm 2.17.0 3.1.2
table kubernetes 2.38.0 3.1.0
table random 3.9.0
table tls 4.3.0

# Only now, since a new table makes the generator build again.
mv "$dumps"/*.schema crates/core/data/
