# A small full-screen program that has the fault that its argument names, or none. j counts, and q quits.
use strict;
my $fault = shift // '';
my ($count, $resized) = (0, 1);
$| = 1;

sub leave {
    print $fault eq 'restore' ? "\e[?1049l" : "\e[?1000l\e[?25h\e[?1049l";
    system 'stty sane';
    exit;
}

sub draw {
    ioctl STDIN, 0x5413, my $size = "\0" x 8;
    my ($rows, $cols) = unpack 'S2', $size;
    my $share = $fault eq 'small_size' ? 100 / ($cols - 1) : 0;
    if ($fault eq 'refuses' && $cols < 30) { print "\e[?1049lthe terminal is too small\n"; exit 1 }
    1 while $fault eq 'hangs' && $rows < 2;
    my $erase = $fault eq 'flicker' || $fault eq 'synchronized' || $resized && $fault ne 'remains';
    my $colour = $fault eq 'contrast' ? "\e[38;2;250;250;250m" : "\e[32m";
    $colour = "\e[38;5;244m" if $ENV{NO_COLOR} && $fault ne 'no_color';
    my $frame = ($erase ? "\e[2J" : '') . "\e[H${colour}Counter\e[m: $count\e[K";
    # Pale borders and dim hints are no fault.
    $frame .= "\e[2H\e[38;2;250;250;250m" . '-' x $cols . "\e[m\e[${rows}H\e[2;37m" . substr('q quits', 0, $cols) . "\e[m" if $rows > 2;
    print $fault eq 'synchronized' ? "\e[?2026h$frame\e[?2026l" : $frame;
    $resized = 0;
}

$SIG{INT} = \&leave;
$SIG{TERM} = \&leave unless $fault eq 'sigterm';
$SIG{WINCH} = sub { $resized = 1; draw() } unless $fault eq 'resize';
system 'stty -icanon -echo';
print "\e[?1049h\e[?25l\e[?1000h";
draw();
vec(my $stdin = '', 0, 1) = 1;
while (1) {
    my $pause = { redraws => 0.1, ticks => 0.1, spins => 0 }->{$fault};
    my $ready = select my $readable = $stdin, undef, undef, $pause;
    if ($ready > 0) {
        sysread STDIN, my $key, 1;
        leave() if $key eq 'q';
        $count++;
    }
    $count++ if $fault eq 'ticks';
    draw() if $ready > 0 || $ready == 0 && $pause;
}
