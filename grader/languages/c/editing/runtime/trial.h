/* Comes before each edited source. instrumenting.py writes the calls, and hooks.c answers them. */
#ifdef __cplusplus
extern "C" {
#endif
/* Marks a site as reached. Returns the edit that is on: 0 for none, -1 while the code is watched. */
int grader_trial_at(int site);
/* After a statement that may have printed. */
void grader_trial_after(int site);
/* Before the loop whose condition is this site. */
void grader_trial_loop(int site);
void grader_trial_step(void);
void grader_trial_read(int check, const volatile void *value, unsigned long size);
long grader_trial_index(int check, long index, unsigned long length);
#ifdef __cplusplus
}
#endif

#define GRADER_TRIAL_READ(check, value)                            \
    (*__extension__({                                              \
        __typeof__(&(value)) grader_place = &(value);              \
        grader_trial_read(check, grader_place, sizeof *grader_place); \
        grader_place;                                              \
    }))
