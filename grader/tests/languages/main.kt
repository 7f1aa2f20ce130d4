fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) % 1000000007 + 1

fun main() {
    val (task, n) = readLine()!!.split(" ")
    println(if (task == "fill") List(n.toInt()) { ByteArray(1 shl 20) }.size else depth(n.toInt()))
}
