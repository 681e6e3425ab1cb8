/* Counts keys, after the kind of work that its argument names. */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static void wait_on_futex(long nanoseconds) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_sec += (end.tv_nsec + nanoseconds) / 1000000000;
  end.tv_nsec = (end.tv_nsec + nanoseconds) % 1000000000;
  pthread_mutex_lock(&mutex);
  pthread_cond_timedwait(&never, &mutex, &end);
  pthread_mutex_unlock(&mutex);
}

static void wait_on_timerfd(long nanoseconds) {
  int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  timerfd_settime(timer, 0, &(struct itimerspec){.it_value = {0, nanoseconds}}, NULL);
  poll(&(struct pollfd){timer, POLLIN, 0}, 1, -1);
  close(timer);
}

static void wait_on_terminal(void) {
  struct termios usual, timed;
  tcgetattr(0, &usual);
  timed = usual;
  timed.c_cc[VMIN] = 0;
  timed.c_cc[VTIME] = 1;
  tcsetattr(0, TCSANOW, &timed);
  if (read(0, &(char){0}, 1) == 0) tcsetattr(0, TCSANOW, &usual);
}

static void *tick(void *unused) {
  for (;;) usleep(16000);
}

static void work(const char *kind) {
  if (!strcmp(kind, "poll")) poll(NULL, 0, 55);
  if (!strcmp(kind, "select")) select(0, NULL, NULL, NULL, &(struct timeval){0, 20000});
  if (!strcmp(kind, "nanosleep")) usleep(20000);
  if (!strcmp(kind, "vtime")) wait_on_terminal();
  if (!strcmp(kind, "futex")) wait_on_futex(20000000);
  if (!strcmp(kind, "epoll")) epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 20);
  if (!strcmp(kind, "chain") || !strcmp(kind, "opaque")) for (int i = 0; i < 3; i++) usleep(25000);
  if (!strcmp(kind, "timerfd") || !strcmp(kind, "leaderless")) wait_on_timerfd(20000000);
  if ((!strcmp(kind, "ticker") || !strcmp(kind, "polling")) && dprintf(1, " busy") > 0) for (int i = 0; i < 2; i++) usleep(35000);
  if (!strcmp(kind, "compute")) for (clock_t begun = clock(); clock() - begun < CLOCKS_PER_SEC / 25;) {}
}

static void *count(void *kind) {
  char key;
  for (int n = 0; dprintf(1, "\rn=%d.", n) > 0; n++) {
    while (!strcmp(kind, "polling") && poll(&(struct pollfd){0, POLLIN, 0}, 1, 16) == 0) {}
    if (read(0, &key, 1) != 1) break;
    work(kind);
  }
  return NULL;
}

int main(int argc, char **argv) {
  struct termios settings;
  tcgetattr(0, &settings);
  cfmakeraw(&settings);
  tcsetattr(0, TCSANOW, &settings);
  const char *kind = argc > 1 ? argv[1] : "";
  if (!strcmp(kind, "opaque")) prctl(PR_SET_DUMPABLE, 0);
  if (!strcmp(kind, "ticker")) pthread_create(&(pthread_t){0}, NULL, tick, NULL);
  if (!strcmp(kind, "leaderless")) {
    pthread_create(&(pthread_t){0}, NULL, count, argv[1]);
    pthread_exit(NULL);
  }
  count((void *)kind);
  return 0;
}
