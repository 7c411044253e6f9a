equipment: Machines, treadmills, bikes, weights and benches.
cleanliness: Dirty or clean showers, toilets and floors; smells and rubbish.
crowding: Busy, crowded or quiet; queues and waiting.
staff: Trainers, reception and managers, friendly or rude.
fees: The price of membership, charges and refunds.
