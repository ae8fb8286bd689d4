# shellcheck shell=bash
# What the scripts here share. They source it from the repository's root.

step() {
    printf '\n==> %s\n' "$*"
    "$@"
}

# Installs pinned Python tools under target/ and puts them on PATH. The mark is written last, so that an interrupted
# install is done again.
use_python_tools() {
    local folder="$PWD/target/python-tools" tool
    [[ -x "$folder/bin/pip" ]] || step python3 -m venv "$folder"
    for tool in "$@"; do
        if [[ ! -e "$folder/$tool" ]]; then
            step "$folder/bin/pip" install --quiet --disable-pip-version-check "$tool"
            touch "$folder/$tool"
        fi
    done
    export PATH="$folder/bin:$PATH"
}
