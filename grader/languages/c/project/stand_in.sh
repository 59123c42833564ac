#!/bin/sh
# Stands in for a compiler or for ar while a build is recorded. It logs its arguments, and leaves
# for each product a script that names it, so that the build goes on and nothing is compiled.
name=${0##*/}
real() { PATH=${PATH#*:} exec "$name" "$@"; }
[ -n "$GRADER_LOG" ] || real "$@"

leave() {
    printf '#!/bin/sh\n# grader-product %s %s\n' $$ "${1##*/}" >"$1" && chmod 700 "$1"
}

output= only_compiles= has_input= previous=
case $name in
*ranlib* | strip | valgrind) exit 0 ;;
ar | *-ar | *-ar-*)
    for word; do case $word in *.a) output=${output:-$word} ;; esac; done
    [ -n "$output" ] || real "$@"
    ;;
*)
    for word; do
        [ "$previous" = -o ] && output=$word
        previous=$word
        case $word in
        -E | -M | -MM) real "$@" ;;
        -c | --compile) only_compiles=1 ;;
        -o?*) output=${word#-o} ;;
        [!-]*) has_input=1 ;;
        esac
    done
    [ -n "$has_input" ] || real "$@"
    ;;
esac
printf '%s\0' "$(($# + 3))" $$ "$name" "$(pwd -P)" "$@" >>"$GRADER_LOG"
if [ -n "$output" ] || [ -z "$only_compiles" ]; then
    leave "${output:-a.out}"
else
    for word; do
        word=${word##*/}
        case $word in [!-]*.[cCsS] | [!-]*.c[pcx+]*) leave "${word%.*}.o" ;; esac
    done
fi
