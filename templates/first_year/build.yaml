# What `build.first_year_habits` adds to an assignment: whatever Visual C++ and Turbo C accept
# should build here. The stand-ins for their headers are in include/.
cpp:
  compiler: g++
  flags: [-fpermissive, -fms-extensions, -Wno-write-strings, -Wno-narrowing, -Wno-register,
          -Wno-return-type, -fno-builtin-index, -include, visual_studio.h]
  # A function without its `return` runs on, and an unset variable holds the same junk each time.
  optional_flags: [-fno-strict-return, -fno-unreachable-traps, -ftrivial-auto-var-init=pattern]
  # In C++17, `using namespace std` makes a global named `size`, `data` or `rank` ambiguous.
  fallback_flags: [-std=gnu++14, -std=gnu++98, -std=gnu++20]
c:
  compiler: gcc
  flags: [-fcommon, -fgnu89-inline, -fno-builtin-index, -Wno-implicit-int,
          -Wno-implicit-function-declaration, -Wno-int-conversion,
          -Wno-incompatible-pointer-types, -Wno-return-type, -include, visual_studio.h]
  optional_flags: [-ftrivial-auto-var-init=pattern]
habits:
  - pattern: '\bvoid(\s+)(main|_tmain)\b'
    replace: 'int\1\2'
    note: "`void main` is not standard: `main` returns `int`. This costs nothing."
  - pattern: '(?:\bstd::|::|\b)system[ \t]*\([ \t]*"(?i:pause|cls|clear|colou?r|chcp|title|mode)\b[^"\n]*"[ \t]*\)'
    replace: "(0)"
    note: Console commands such as `system("pause")` are skipped here. This costs nothing.
  - pattern: '(#[ \t]*include[ \t]*[<"])(?i:windows\.h)'
    replace: '\1windows.h'
    note: "`windows.h` exists only on Windows, so a stand-in was used. This costs nothing."
  - pattern: '(#[ \t]*include[ \t]*[<"])(?i:conio\.h)'
    replace: '\1conio.h'
    note: "`conio.h` exists only on Windows, so a stand-in was used. This costs nothing."
  - pattern: '#[ \t]*include[ \t]*[<"](?i:stdafx|pch|tchar)\.h'
    note: >-
      `stdafx.h`, `pch.h` and `tchar.h` belong to Visual Studio. A stand-in was used for any that
      you did not hand in. This costs nothing.
  - pattern: '(?<=[;{}])(\s*)clrscr[ \t]*\([ \t]*\)'
    replace: '\1'
    only_if_needed: true
    note: "`clrscr` is Borland's own, and is skipped here. This costs nothing."
  - pattern: '#[ \t]*include[ \t]*[<"](?:iostream|fstream|iomanip)\.h'
    note: >-
      Headers such as `iostream.h` are older than the C++ standard, which calls it `<iostream>`.
      A stand-in was used. This costs nothing.
  - pattern: >-
      (?x) (?<=[;{}]) (\s*) for ([ \t]*) \( [ \t]* int [ \t]+ (\w+) (?=[ \t]*=)
      (?= (?: (?! \n\} | \bint[ \t]+\3\b ) [\s\S] ){0,3000}? \bfor \s* \( \s* \3 \s* = )
    replace: '\1int \3; for\2(\3'
    only_if_needed: true
    note: >-
      A variable declared in `for (int i ...)` ends with its loop in standard C++. It was kept for
      the later loops, as Visual C++ 6 does. This costs nothing.
  - pattern: '^([ \t]*const)(?=[ \t]+\w+[ \t]*=)'
    replace: '\1 int'
    note: A constant without a type was taken to be an `int`. This costs nothing.
  - pattern: '\bios::nocreate\b'
    replace: ios::in
    note: "`ios::nocreate` is not standard, and was read as `ios::in`. This costs nothing."
  - pattern: '\b(?:fopen|f?scanf|sscanf|strn?cpy|strcat|sprintf)_s\b'
    note: Functions such as `fopen_s` are Microsoft's own, so stand-ins were used. This costs nothing.
