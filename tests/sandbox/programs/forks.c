/* `forks WHAT` starts processes whose output would depend on the scheduler. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    setbuf(stdout, NULL);
    if (argc > 1 && strcmp(argv[1], "poll") == 0) {
        pid_t child = fork();
        while (child && waitpid(child, NULL, WNOHANG) == 0) {
        }
        return printf(child ? "parent" : "child ") < 0;
    }
    if (argc > 1 && strcmp(argv[1], "many") == 0) {
        for (int count = 0; count < 40 && fork(); count++) {
        }
        return 0;
    }
    int name = 0;
    for (int bit = 1; bit < 8; bit *= 2)
        name += fork() ? 0 : bit;
    for (int count = 0; count < 3; count++)
        printf("%d", name);
    return 0;
}
