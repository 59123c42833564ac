#!/bin/sh
# record.sh TOOL PROJECT DIRECTORY TARGETS OPTION...
# Runs a course's build with the stand-ins of tools/. Leaves `log`, `root` and `tree.tar`.
tool=$1 project=$2 directory=$3 targets=$4
shift 4
top=$(pwd -P)
PATH=$top/tools:$PATH
: >log
cd "$project" && pwd -P >"$top/root" || exit 1
if [ "$tool" = cmake ]; then
    cmake -S "$directory" -B build -G "Unix Makefiles" -Wno-dev --no-warn-unused-cli \
        -C "$top/fetched/settings.cmake" "$@" >/dev/null || exit
    set --
    directory=build
else
    # Products that were left in the folder are made again.
    set -- --always-make "$@"
fi
GRADER_LOG=$top/log make -C "$directory" --silent --keep-going --ignore-errors "$@" $targets
[ $? != 127 ] || exit 127
tar --create --dereference --hard-dereference --ignore-failed-read --exclude=CMakeFiles \
    --file "$top/tree.tar" .
