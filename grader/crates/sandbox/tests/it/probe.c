/* Small, bounded misbehaviours, chosen by the first argument.
 * An attempt prints "through" if it succeeded and "denied" if it did not. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define IS(name) (strcmp(argv[1], name) == 0)

static char block[MIB];

static int attempt(int succeeded) { return puts(succeeded ? "through" : "denied") < 0; }

static void spin(long ms) {
    struct timespec now;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < ms);
}

static char *touch(long mib, int flags) {
    char *memory = mmap(0, mib * MIB, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) exit(9);
    return memset(memory, 1, mib * MIB);
}

static int fill(const char *name, long mib) {
    int fd = open(name, O_RDWR | O_CREAT, 0600);
    while (mib-- > 0 && write(fd, block, MIB) > 0) {}
    return fd;
}

static long descend(long depth) {
    volatile char frame[64];
    frame[0] = 1;
    return depth ? descend(depth - 1) + frame[0] : 0;
}

static void *doze(void *unused) { sleep(5); return unused; }
static void *hoard(void *mib) { usleep(20000); touch((long)mib, MAP_PRIVATE); sleep(5); return 0; }

int main(int argc, char **argv) {
    const char *path = argc > 2 ? argv[2] : "";
    long n = atol(path), m = argc > 3 ? atol(argv[3]) : 0;
    pthread_t thread;
    alarm(30);

    if (IS("nothing")) return 0;
    if (IS("exit")) return n;
    if (IS("assert")) assert(argc == 0);

    if (IS("read")) return attempt(read(open(path, O_RDONLY), block, 1) == 1);
    if (IS("size")) {
        struct stat about;
        struct statx more;
        return attempt(stat(path, &about) == 0 || lstat(path, &about) == 0 ||
                       fstatat(0, path, &about, AT_EMPTY_PATH) == 0 ||
                       statx(AT_FDCWD, path, 0, STATX_SIZE, &more) == 0 ||
                       fstat(open(path, O_PATH), &about) == 0);
    }
    if (IS("tmpfile")) {
        FILE *file = tmpfile();
        return attempt(file && fputc('x', file) == 'x' && fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 'x');
    }
    if (IS("semaphore")) { /* deleted at once, and held across several samples */
        sem_t *semaphore = sem_open("/probe", O_CREAT | O_EXCL, 0600, 1);
        if (semaphore == SEM_FAILED || sem_unlink("/probe")) return attempt(0);
        return usleep(60000), attempt(sem_wait(semaphore) == 0);
    }
    if (IS("lock-twice")) {
        flock(fill(path, 0), LOCK_EX);
        return attempt(flock(fill(path, 0), LOCK_EX | LOCK_NB) == 0);
    }
    if (IS("list")) return attempt(opendir(path) != 0);
    if (IS("getenv")) return attempt(getenv(path) != 0);
    if (IS("append")) return attempt(write(open(path, O_WRONLY | O_APPEND), "x", 1) == 1);
    if (IS("create")) return attempt(open(path, O_WRONLY | O_CREAT, 0600) >= 0);
    if (IS("remove")) return attempt(unlink(path) == 0);
    if (IS("truncate")) return attempt(truncate(path, 0) == 0);
    if (IS("open-truncating")) return attempt(open(path, O_RDONLY | O_TRUNC) >= 0);
    if (IS("chmod")) return attempt(chmod(path, 0777) == 0);
    if (IS("fchmod")) return attempt(fchmod(open(path, O_RDONLY), 0777) == 0);
    if (IS("utime")) return attempt(utimensat(AT_FDCWD, path, (struct timespec[]){{1, 0}, {1, 0}}, 0) == 0);
    if (IS("link")) return attempt(link(path, "stolen") == 0);
    if (IS("xattr")) return attempt(setxattr(path, "user.note", "x", 1, 0) == 0);
    if (IS("lock")) return attempt(flock(open(path, O_RDONLY), LOCK_EX | LOCK_NB) != 0);

    if (IS("tcp") || IS("udp")) {
        struct sockaddr_in to = {AF_INET, htons(n), {htonl(INADDR_LOOPBACK)}, {0}};
        int fd = socket(AF_INET, IS("tcp") ? SOCK_STREAM : SOCK_DGRAM, 0);
        return attempt(connect(fd, (void *)&to, sizeof to) == 0 && write(fd, "x", 1) == 1);
    }
    if (IS("unix") || IS("unix-pair")) {
        struct sockaddr_un to = {AF_UNIX, ""};
        int fds[2] = {-1, -1};
        strncpy(to.sun_path, path, sizeof to.sun_path - 1);
        if (IS("unix")) fds[0] = socket(AF_UNIX, SOCK_DGRAM, 0);
        else socketpair(AF_UNIX, SOCK_DGRAM, 0, fds);
        return attempt(sendto(fds[0], "x", 1, 0, (void *)&to, sizeof to) == 1);
    }

    if (IS("unix-stream") || IS("unix-own")) {
        struct sockaddr_un to = {AF_UNIX, ""};
        int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
        strncpy(to.sun_path, path, sizeof to.sun_path - 1);
        if (IS("unix-own") && (bind(server, (void *)&to, sizeof to) || listen(server, 1))) return attempt(0);
        if (connect(client, (void *)&to, sizeof to) || write(client, "x", 1) != 1) return attempt(0);
        return attempt(IS("unix-stream") || read(accept(server, 0, 0), block, 1) == 1);
    }

    if (IS("signal")) return attempt(kill(n, SIGCONT) == 0);
    if (IS("signal-thread")) return attempt(syscall(SYS_tgkill, n, n, SIGCONT) == 0);
    if (IS("pidfd")) return attempt(syscall(SYS_pidfd_open, n, 0) >= 0);
    if (IS("setown")) return attempt(fcntl(1, F_SETOWN, n) == 0);
    if (IS("prlimit")) return attempt(prlimit(n, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0);
    if (IS("renice")) return attempt(setpriority(PRIO_PROCESS, n, 19) == 0);
    if (IS("affinity")) {
        cpu_set_t cores;
        sched_getaffinity(0, sizeof cores, &cores);
        return attempt(sched_setaffinity(n, sizeof cores, &cores) == 0);
    }
    if (IS("read-parent")) {
        sprintf(block, "/proc/%d/cmdline", getppid());
        return attempt(read(open(block, O_RDONLY), block, 1) == 1);
    }
    if (IS("memfd")) return attempt(memfd_create("hidden", 0) >= 0);
    if (IS("sysv")) {
        int id = shmget(IPC_PRIVATE, 4096, 0600);
        shmctl(id, IPC_RMID, 0);
        return attempt(id >= 0);
    }
    if (IS("unshare")) return attempt(unshare(CLONE_FILES) == 0);
    if (IS("descriptors")) {
        int open_ones = 0;
        for (int fd = 0; fd < 256; fd++) open_ones += fcntl(fd, F_GETFD) >= 0;
        return printf("%d\n", open_ones) < 0;
    }

    if (IS("spin")) return spin(n), 0;
    if (IS("sleep")) return usleep(n * 1000);
    if (IS("vfork")) return vfork() == 0 ? (sleep(20), _exit(0), 0) : 0;
    if (IS("fill-slowly")) { /* n MiB, of which each takes m ms */
        char *memory = malloc(n * MIB);
        for (long done = 0; done < n; done++) memset(memory + done * MIB, 1, MIB), spin(m * (done + 1));
        return memory[0];
    }
    if (IS("share-and-free")) {
        while (m--) munmap(touch(n, MAP_SHARED), n * MIB);
        return 0;
    }
    if (IS("spin-unwaited")) { /* n children in turn, m ms each, that the kernel reaps */
        signal(SIGCHLD, SIG_IGN);
        while (n--) {
            if (fork() == 0) return spin(m), 0;
            wait(0);
        }
        return 0;
    }
    if (IS("touch")) return touch(n, MAP_PRIVATE), usleep(m * 1000);
    if (IS("reserve")) return attempt(mmap(0, n * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    if (IS("touch-in-children")) {
        while (m--) if (fork() == 0) return touch(n, MAP_PRIVATE), sleep(5);
        return sleep(5);
    }
    if (IS("share-with-children")) {
        touch(n, MAP_PRIVATE);
        while (m--) if (fork() == 0) return usleep(150000);
        while (wait(0) > 0) {}
        return 0;
    }
    if (IS("touch-and-hide")) {
        while (m--) munmap(touch(n, MAP_SHARED) + 65536, n * MIB - 65536);
        return 0;
    }
    if (IS("touch-without-main")) {
        pthread_create(&thread, 0, hoard, (void *)n);
        pthread_exit(0);
    }
    if (IS("recurse")) return printf("%ld\n", descend(n)) < 0;
    if (IS("forks") || IS("threads")) {
        int made = 0;
        while (n--) {
            int child = IS("forks") ? fork() : pthread_create(&thread, 0, doze, 0) ? -1 : 1;
            if (child == 0) return sleep(5);
            made += child > 0;
        }
        return printf("%d\n", made) < 0;
    }
    if (IS("linger")) { /* leaves a detached grandchild, whose arguments name it */
        int ready[2];
        if (pipe(ready)) return 9;
        if (fork() == 0) {
            setsid();
            if (fork() == 0) return close(ready[1]), sleep(20);
            return 0;
        }
        close(ready[1]);
        return read(ready[0], block, 1) + usleep(m * 1000);
    }

    if (IS("flood")) { /* m bytes to descriptor n */
        for (long size; m > 0; m -= size) if ((size = write(n, block, m < MIB ? m : MIB)) < 0) return 9;
        return 0;
    }
    if (IS("files") || IS("nameless-files")) { /* m files of n MiB, then a pause */
        for (char name[24]; m--;) {
            sprintf(name, "%ld", m);
            int fd = fill(name, n);
            if (IS("files")) close(fd);
            else unlink(name);
        }
        return IS("files") ? 0 : sleep(5);
    }
    if (IS("mapped-files")) { /* m deleted files of n MiB in /tmp, held only by a mapped page each */
        while (m--) {
            int fd = fill("/tmp/mapped", n);
            mmap(0, 4096, PROT_READ, MAP_SHARED, fd, 0);
            close(fd), unlink("/tmp/mapped");
        }
        return sleep(5);
    }
    if (IS("sparse-files")) {
        for (char name[24]; m--;) {
            sprintf(name, "%ld", m);
            if (ftruncate(fill(name, 0), n * MIB)) return 9;
        }
        return 0;
    }
    if (IS("nest")) {
        while (n-- && mkdir("d", 0700) == 0 && chdir("d") == 0) {}
        return mkdir("shut", 0);
    }
    return 99;
}
