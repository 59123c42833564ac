#include <check.h>

START_TEST(passes) { ck_assert_int_eq(2 + 2, 4); }
END_TEST

int main(void) {
    Suite *suite = suite_create("sandbox");
    TCase *group = tcase_create("all");
    tcase_add_test(group, passes);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner);
}
