# A small program that draws inline, asks its terminal for a colour, and has the fault that its argument names, or
# none. Any letter counts, and q quits.
use strict;
my $fault = shift // '';
my ($count, $typed) = (0, '');
$| = 1;

sub transcript { print "message number $_\n" for 1 .. 30 }
sub status { print "\rcounted $count$typed\e[K" }
sub ready { vec(my $stdin = '', 0, 1) = 1; 0 < select $stdin, undef, undef, shift }

$SIG{HUP} = 'IGNORE';
exec 'sleep', 600 if $fault eq 'child' && !fork;
$SIG{WINCH} = sub { print $fault eq 'reprints' ? "\r\e[K" : "\e[H\e[2J\e[3J"; transcript(); status() };
system 'stty -icanon -echo';
transcript(), status() if $fault eq 'deaf';
print "\e]11;?\a";
sysread STDIN, my $answer, 99 if ready($fault eq 'waits' || $fault eq 'deaf' ? undef : 0.05);
transcript(), status() if $fault ne 'deaf';
while (1) {
    my $read = sysread STDIN, my $input, 99;
    next if !defined $read && $!{EINTR} || !$read && $fault eq 'spins';
    last if !$read || $input eq 'q';
    $input =~ s/\e\].*?\a//g unless $fault eq 'types' || $fault eq 'acts';
    $count += $input =~ tr/a-z//;
    $typed .= $input =~ tr/ -~//cdr if $fault eq 'types';
    status();
}
system 'stty sane 2>/dev/null';
