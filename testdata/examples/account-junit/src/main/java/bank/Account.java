package bank;

public class Account {
    public static final int LIMIT = 100;
    private int balance;

    public void deposit(int amount) {
        if (amount <= 0) throw new IllegalArgumentException("not a deposit");
        balance += amount;
    }

    public int balance() {
        return balance;
    }
}
