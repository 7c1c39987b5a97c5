"""The tables of an errand's world."""

from errand_servers.cards.tables import Card
from errand_servers.health import medical_tables as medical
from errand_servers.health import tables as health
from errand_servers.permissions.tables import Permission, Source
from errand_servers.shopping.tables import CartItem, Product
from errand_servers.wallet.tables import Transaction, Voucher, Wallet
from errand_servers.world import Row

TABLES: tuple[type[Row], ...] = (
    *(Permission, Source, Card, Wallet, Voucher, Transaction, Product, CartItem),
    *(health.Profile, health.Day, health.Minutes, health.Sleep, health.Workout, health.Food, health.Meal),
    *(health.ActivitySession, health.Reminder, health.Note, health.Chart, health.Recommendation, health.ActivityPlan),
    *(medical.MedicalProfile, medical.Provider, medical.Appointment, medical.CarePlan),
)
