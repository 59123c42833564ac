/* The larger of two numbers. */
int larger(int a, int b);
