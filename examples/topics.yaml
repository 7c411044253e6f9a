# The 17 top-level IPTC Media Topics. The definitions are our own.
arts: >-
  Arts, culture, entertainment and media: films, actors, television shows, music, singers, albums,
  books, novels, theatre, painting, museums, festivals and awards.
conflict: >-
  War, unrest and peace: armies, troops, battles, air strikes, weapons, rebels, terrorism, coups,
  riots, ceasefires and peace talks.
crime: >-
  Crime, law and justice: police, arrests, murder, theft, fraud, courts, judges, trials, lawsuits,
  verdicts and prison sentences.
disaster: >-
  Disasters, accidents and emergencies: earthquakes, floods, fires, explosions, crashes, wrecks,
  victims, evacuations and rescue workers.
economy: >-
  Economy, business and finance: companies, profits, sales, shares, markets, banks, investors and
  takeovers. Economic growth, trade, prices, inflation, interest rates, industry and consumer
  spending.
education: >-
  Education: schools, teachers, pupils, students, universities, lessons, exams, degrees and tuition.
environment: >-
  The environment and nature: climate change, emissions, pollution, waste, conservation, wildlife,
  endangered species, habitats, forests and oceans.
health: >-
  Health and medicine: diseases, symptoms, treatment, drugs, vaccines, doctors, patients, hospitals,
  diet and mental health.
human-interest: >-
  Human interest: celebrities' private lives, the royal family, weddings, babies, birthdays,
  anniversaries, pets, record attempts, and odd or heartwarming personal stories.
labour: >-
  The workplace: employees, employers, hiring, layoffs and unemployment. Trade unions, strikes and
  pay disputes. Careers, staff and working conditions.
lifestyle: >-
  Lifestyle and leisure: food, drink, recipes, restaurants, holidays, travel, fashion, beauty, home,
  gardening and hobbies.
politics: >-
  Politics and government: elections, voters, parliament, presidents, ministers, campaigns, bills,
  policy and diplomacy. Political parties and their leaders: Labour, Conservatives, Liberals,
  Democrats, Republicans, the prime minister and the opposition. MPs, senators and the government
  debate laws, taxes and public spending.
religion: >-
  Religion and belief: God, faith, prayer, churches, mosques, temples, priests, the Pope, scripture,
  Christians, Muslims, Jews, Hindus and Buddhists.
science: >-
  Science and technology: scientists, research, physics, chemistry, astronomy, space and
  engineering. Computers, software, the internet, mobile phones and digital devices. Gadgets, video
  game consoles, broadband, online services and computer security. Technology
  companies, social media platforms, apps, artificial intelligence, hackers, users' data and privacy.
society: >-
  Society: poverty, welfare, homelessness, immigration, discrimination, racism, gender equality,
  human rights, charities and communities.
sport: >-
  Sport: matches, teams, players, coaches, goals, leagues, tournaments, champions, football, rugby,
  tennis, cricket, athletics and the Olympics.
weather: >-
  The weather: forecasts, temperatures, rain, snow, wind, storms, heatwaves, frost and sunshine.
