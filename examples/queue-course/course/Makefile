CFLAGS = -std=c11 -Wall -Wextra -Werror -Iinclude

test: bin/queue_tests
	bin/queue_tests

bin/queue_tests: tests/queue_tests.c src/queue.c include/queue.h
	mkdir -p bin
	$(CC) $(CFLAGS) tests/queue_tests.c src/queue.c -lcriterion -o $@

.PHONY: test
