#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <signal.h>
#include <stdio.h>

Test(sandbox, passes) { cr_assert_eq(2 + 2, 4); }

Test(sandbox, crashes, .signal = SIGSEGV) { raise(SIGSEGV); }

Test(sandbox, prints, .init = cr_redirect_stdout) {
    puts("hello");
    fflush(stdout);
    cr_assert_stdout_eq_str("hello\n");
}
