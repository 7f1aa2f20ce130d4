// Never looks at the amount.
package bank;

public class Account {
    public static final int LIMIT = 100;
    private int balance;

    public void deposit(int amount) {
        balance += amount;
    }

    public int balance() {
        return balance;
    }
}
