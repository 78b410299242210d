"""In each language, a program that reads a depth, recurses that deep, and prints the depth."""

DEEP = {
    "c": """#include <stdio.h>
int f(int n) { volatile char a[200]; a[0] = 1; return n ? f(n - 1) + a[0] : 0; }
int main(void) { int n; scanf("%d", &n); printf("%d\\n", f(n)); }""",
    "cpp": """#include <cstdio>
int f(int n) { volatile char a[200]; a[0] = 1; return n ? f(n - 1) + a[0] : 0; }
int main() { int n; std::scanf("%d", &n); std::printf("%d\\n", f(n)); }""",
    "python": """import sys
sys.setrecursionlimit(10**6)
def f(n): return f(n - 1) + 1 if n else 0
print(f(int(input())))""",
    "python2": """import sys
sys.setrecursionlimit(10**6)
def f(n): return f(n - 1) + 1 if n else 0
print f(input())""",
    "pypy": """import sys, __pypy__
sys.setrecursionlimit(10**6)
def f(n): return f(n - 1) + 1 if n else 0
print(f(int(input())))""",
    "java": """package a.b; // public class Decoy {
class Helper { public static class Inner { static final String S = "}", T = "main"; }
  static long big = 1L << 40; static void main(int x) {} }
public final class Solution {
  static int f(int n) { return n > 0 ? f(n - 1) + 1 : 0; }
  public static void main(String[] args) {
    System.out.println(f(new java.util.Scanner(System.in).nextInt())); } }""",
    "kotlin": """package round2.a
fun f(n: Int): Int = if (n > 0) f(n - 1) + 1 else 0
fun main() { println(f(readLine()!!.toInt())) }""",
    "scala": """package round2
object Deep extends App {
  def f(n: Int): Int = if (n > 0) f(n - 1) + 1 else 0
  println(f(scala.io.StdIn.readInt())) }""",
    "csharp": """using System; using System.Linq; using System.Numerics;
class Deep { static BigInteger F(int n) { return n > 0 ? F(n - 1) + 1 : 0; }
  static void Main() {
    Console.WriteLine(F(Console.ReadLine().Split().Select(int.Parse).First())); } }""",
    "go": """package main
import "fmt"
func f(n int) int { if n == 0 { return 0 }; return f(n-1) + 1 }
func main() { var n int; fmt.Scan(&n); fmt.Println(f(n)) }""",
    "rust": """use std::hint::black_box;
fn f(n: u32) -> u32 { let a = [1u32; 50]; if n > 0 { f(n - 1) + black_box(&a)[0] } else { 0 } }
fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
  println!("{}", f(s.trim().parse().unwrap())); }""",
    "haskell": """module Round2.Deep where
f :: Int -> Int
f n = if n > 0 then f (n - 1) + 1 else 0
main = readLn >>= print . f""",
    "d": """import std.stdio;
int f(int n) { int[50] a = 1; return n ? f(n - 1) + a[n % 50] : 0; }
void main() { int n; readf(" %d", &n); writeln(f(n)); }""",
    "pascal": """function f(n: longint): longint;
begin if n > 0 then f := f(n - 1) + 1 else f := 0 end;
var n: longint;
begin readln(n); writeln(f(n)) end.""",
    "ocaml": """let rec f n = if n > 0 then f (n - 1) + 1 else 0
let () = Scanf.scanf " %d" (fun n -> Printf.printf "%d\\n" (f n))""",
    "julia": """f(n) = n > 0 ? f(n - 1) + 1 : 0
println(f(parse(Int, readline())))""",
    "javascript": """const f = n => n ? f(n - 1) + 1 : 0;
console.log(f(+require("fs").readFileSync(0, "utf8")));""",
    "ruby": """def f(n) n > 0 ? f(n - 1) + 1 : 0 end
puts f(gets.to_i)""",
    "php": """<?php function f($n) { return $n ? f($n - 1) + 1 : 0; }
echo f((int) fgets(STDIN)), "\\n";""",
    "perl": """sub f { my $n = shift; $n > 0 ? f($n - 1) + 1 : 0 }
print f(scalar <STDIN>), "\\n";""",
    "lua": """local function f(n) if n > 0 then return f(n - 1) + 1 end return 0 end
print(f(io.read("*n")))""",
    "fortran": """program deep
read *, n
print "(i0)", f(n)
contains
recursive integer function f(k) result(r)
r = 0
if (k > 0) r = f(k - 1) + 1
end function
end program""",
    "lisp": """(defun f (n) (if (> n 0) (+ (f (- n 1)) 1) 0))
(format t "~d~%" (f (read)))""",
}
