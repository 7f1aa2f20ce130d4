count: main.c words.c words.h
	$(CC) -std=c11 -Wall -Werror -o $@ main.c words.c
