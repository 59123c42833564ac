int distance(int a, int b);
/* Copies one line of standard input to standard output. */
void echo(void);
int *box_new(void);
void box_free(int *box);
