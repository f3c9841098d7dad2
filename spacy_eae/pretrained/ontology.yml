# The built-in event types. Copy this file, change it, and pass it as `ontology`.

# The types of WikiEvents (Li et al., 2021), with the roles and templates that they were trained with.
ArtifactExistence.DamageDestroyDisableDismantle.Damage:
  description: A building, vehicle or other property is damaged.
  triggers: [damage, vandalize, deface]
ArtifactExistence.DamageDestroyDisableDismantle.Destroy:
  description: A building, vehicle or other property is destroyed.
  triggers: [destroy, destruction, demolish, raze, shoot down]
ArtifactExistence.DamageDestroyDisableDismantle.DisableDefuse:
  description: A bomb or weapon is made harmless.
  triggers: [defuse, disarm, deactivate]
ArtifactExistence.DamageDestroyDisableDismantle.Dismantle:
  description: A structure or device is taken apart.
  triggers: [dismantle, disassemble]
ArtifactExistence.DamageDestroyDisableDismantle.Unspecified:
  description: Property is ruined.
  triggers: [devastate, wreck, sabotage]
ArtifactExistence.ManufactureAssemble.Unspecified:
  description: A device, weapon, product or building is made.
  triggers: [build, manufacture, assemble, construct]
Cognitive.IdentifyCategorize.Unspecified:
  description: A suspect or victim is identified.
  triggers: [identify]
Cognitive.Inspection.SensoryObserve:
  description: Police or inspectors examine a site.
  triggers: [inspect, inspection, search]
Cognitive.Research.Unspecified:
  description: Researchers study a subject.
  triggers: [research, study, analyze]
Cognitive.TeachingTrainingLearning.Unspecified:
  description: An instructor trains recruits or students.
  triggers: [teach, training, instruct]
Conflict.Attack.DetonateExplode:
  description: A bomb explodes.
  triggers: [bombing, explosion, explode, blast, detonate, go off, blow up]
Conflict.Attack.Unspecified:
  description: Troops, militants or gunmen attack a target with weapons.
  triggers: [attack, shoot, airstrike, air strike, drone strike, missile strike, shell, raid, ambush, assault, stab, open fire, invade, offensive]
Conflict.Defeat.Unspecified:
  description: An army, team or candidate defeats another.
  triggers: [defeat, beat, repel]
Conflict.Demonstrate.DemonstrateWithViolence:
  description: A crowd riots in the streets.
  triggers: [riot, unrest]
Conflict.Demonstrate.Unspecified:
  description: Protesters demonstrate in the streets against a government.
  triggers: [protest, demonstration, demonstrate, rally]
Contact.Contact.Broadcast:
  description: A leader makes a public speech or announcement.
  triggers: [announce, announcement, speech]
Contact.Contact.Correspondence:
  description: People talk by telephone or letter.
  triggers: [telephone, phone call, email]
Contact.Contact.Meet:
  description: Leaders or officials meet in person.
  triggers: [meet, meeting, summit, convene]
Contact.Contact.Unspecified:
  description: Two sides hold talks.
  triggers: [talks, negotiate, negotiation, dialogue, discuss]
Contact.RequestCommand.Broadcast:
  description: A leader makes a public appeal.
  triggers: [call on]
Contact.RequestCommand.Meet:
  description: An official summons someone.
  triggers: [summon]
Contact.RequestCommand.Unspecified:
  description: A government or leader asks or orders someone to act.
  triggers: [urge, demand, order, request, call for]
Contact.ThreatenCoerce.Broadcast:
  description: A leader makes a public threat.
  triggers: [ultimatum]
Contact.ThreatenCoerce.Correspondence:
  description: Someone sends a threatening letter.
  triggers: [blackmail]
Contact.ThreatenCoerce.Unspecified:
  description: A person or a country threatens another.
  triggers: [threaten, threat, intimidate]
Control.ImpedeInterfereWith.Unspecified:
  description: Authorities hinder a plot or an activity.
  triggers: [disrupt, foil, thwart, intercept]
Disaster.Crash.Unspecified:
  description: A plane, train, bus or car crashes.
  triggers: [crash, collide, collision, derail, derailment, accident, overturn]
Disaster.DiseaseOutbreak.Unspecified:
  description: A disease or virus spreads among people.
  triggers: [outbreak, epidemic]
GenericCrime.GenericCrime.GenericCrime:
  description: Someone commits a crime.
  triggers: [crime, robbery, rob, steal, theft, fraud, rape, bribery]
Justice.Acquit.Unspecified:
  description: A court finds a defendant not guilty.
  triggers: [acquit, acquittal, exonerate]
Justice.ArrestJailDetain.Unspecified:
  description: Police arrest or detain a suspect.
  triggers: [arrest, detain, jail, custody, apprehend, imprison]
Justice.ChargeIndict.Unspecified:
  description: Prosecutors charge a suspect with a crime.
  triggers: [charge, indict, indictment, prosecute]
Justice.Convict.Unspecified:
  description: A court or jury finds a defendant guilty.
  triggers: [convict, conviction, find guilty, plead guilty]
Justice.InvestigateCrime.Unspecified:
  description: Police or officials investigate a crime.
  triggers: [investigate, investigation, probe, inquiry]
Justice.ReleaseParole.Unspecified:
  description: A prisoner or hostage is freed from prison or custody.
  triggers: [release, free, parole, pardon]
Justice.Sentence.Unspecified:
  description: A judge sentences a defendant to prison.
  triggers: [sentence]
Justice.TrialHearing.Unspecified:
  description: A defendant stands trial in court.
  triggers: [trial, hearing, testify]
Life.Die.Unspecified:
  description: People die or are killed.
  triggers: [kill, die, dead, death, murder, assassinate, execute, massacre, drown]
Life.Infect.Unspecified:
  description: People catch a virus or disease.
  triggers: [infect, infection, test positive]
Life.Injure.Unspecified:
  description: People are injured.
  triggers: [injure, wound, injury, hurt]
Medical.Intervention.Unspecified:
  description: Doctors treat a patient in a hospital.
  triggers: [treat, hospitalize, surgery]
Movement.Transportation.Evacuation:
  description: People are moved away from danger.
  triggers: [evacuate, evacuation, flee, displace]
Movement.Transportation.IllegalTransportation:
  description: Drugs, weapons or migrants are smuggled.
  triggers: [smuggle, trafficking]
Movement.Transportation.PreventPassage:
  description: A road, border or port is blocked.
  triggers: [blockade, cordon off, seal off]
Movement.Transportation.Unspecified:
  description: People or goods travel to a place.
  triggers: [travel, transport, arrive]
Personnel.EndPosition.Unspecified:
  description: A minister, executive or coach leaves a post.
  triggers: [resign, resignation, step down, quit, retire, retirement, sack, dismiss, oust, abdicate]
Personnel.StartPosition.Unspecified:
  description: A president, minister or executive takes up a post.
  triggers: [appoint, appointment, swear in, inaugurate, hire, take office, nominate]
Transaction.Donation.Unspecified:
  description: Money or aid is given to a cause.
  triggers: [donate, donation]
Transaction.ExchangeBuySell.Unspecified:
  description: Goods are bought or sold for money.
  triggers: [buy, sell, purchase]

# No corpus of ours marks the types below. The pipeline finds them by these words alone.
Business.Acquisition:
  description: A company acquires or merges with another company.
  triggers: [acquire, acquisition, takeover, merge, merger, buyout]
  template: "{Buyer} acquired {Company} from {Seller} for {Price}"
Business.Bankruptcy:
  description: A company or bank cannot pay its debts.
  triggers: [bankruptcy, bankrupt, insolvency, liquidation, receivership, default]
  template: "{Company} went bankrupt in {Place}"
Business.Closure:
  description: A company, factory, school, airport or service closes.
  triggers: [close, closure, shut down, shutdown, cease operations]
  template: "{Operator} closed {Facility} in {Place} because of {Reason}"
Business.Earnings:
  description: A company reports its quarterly profit or loss.
  triggers: [profit, earnings, net loss]
  template: "{Company} earned {Amount} in {Period}"
Business.Funding:
  description: Investors or lenders put money into a company or a country.
  triggers: [invest, investment, funding, loan, bailout, raise, IPO]
  template: "{Recipient} raised {Amount} from {Investor} for {Purpose}"
Business.Opening:
  description: A new building, bridge, railway, museum or festival opens to the public.
  triggers: [open, reopen, opening]
  template: "{Operator} opened {Facility} in {Place}"
Business.ProductLaunch:
  description: A company brings out a new product, phone, software, film or game.
  triggers: [unveil, launch, release, roll out, debut]
  template: "{Company} launched {Product} in {Place}"
Business.Recall:
  description: A maker withdraws faulty cars, food or other products from sale.
  triggers: [recall]
  template: "{Company} recalled {Product} because of {Defect}"
Conflict.Capture:
  description: Troops or rebels take control of a town or territory.
  triggers: [capture, seize, recapture, retake, take control, occupy, annex]
  template: "{Force} captured {Territory} from {Opponent} in {Place}"
Conflict.Ceasefire:
  description: Two sides in a war stop fighting.
  triggers: [cease-fire, truce, armistice, surrender]
  template: "{Party} agreed to a ceasefire with {Opponent} in {Place}"
Conflict.Clash:
  description: Soldiers, rebels or police fight each other.
  triggers: [clash, fighting, battle, skirmish, gunfight]
  template: "{Force} fought with {Opponent} in {Place}"
Conflict.Deployment:
  description: A country sends or withdraws troops, ships or missiles.
  triggers: [deploy, deployment, mobilize, dispatch, send troops]
  template: "{Country} deployed {Force} to {Destination}"
Conflict.WeaponTest:
  description: A country tests a missile or a nuclear weapon, or holds a military exercise.
  triggers: [test-fire, missile test, nuclear test, military exercise, drill]
  template: "{Country} tested {Weapon} in {Place}"
Crime.Cyberattack:
  description: Hackers break into computers or steal data.
  triggers: [hack, cyberattack, data breach, ransomware]
  template: "{Attacker} hacked {Victim} and stole {Data}"
Crime.Kidnapping:
  description: Gunmen or pirates take people hostage.
  triggers: [kidnap, abduct, abduction, hijack]
  template: "{Kidnapper} kidnapped {Victim} in {Place}"
Diplomacy.Agreement:
  description: Countries, parties or companies reach a deal or sign a treaty.
  triggers: [sign, agree, agreement, ratify, reach a deal]
  template: "{Party} signed {Agreement} with {Partner} in {Place}"
Diplomacy.Criticism:
  description: A government, leader or group condemns or accuses another.
  triggers: [condemn, criticize, criticise, denounce, accuse, blame]
  template: "{Critic} condemned {Target} for {Reason}"
Diplomacy.Expulsion:
  description: A country expels diplomats, migrants or suspects.
  triggers: [expel, deport, deportation, extradite, extradition]
  template: "{Country} expelled {Person} to {Destination}"
Diplomacy.Membership:
  description: A country joins an alliance, union or treaty.
  triggers: [join, accession, rejoin]
  template: "{Member} joined {Organization}"
Diplomacy.Recognition:
  description: A country recognizes a state or government, or backs a candidate.
  triggers: [recognize, recognise, endorse]
  template: "{Supporter} recognized {Beneficiary}"
Diplomacy.Sanction:
  description: A government imposes sanctions or tariffs on a country.
  triggers: [sanction, embargo, tariff, blacklist, boycott]
  template: "{Imposer} imposed sanctions on {Target} over {Reason}"
Diplomacy.Visit:
  description: A president, minister or pope visits a country.
  triggers: [visit, tour]
  template: "{Visitor} visited {Destination}"
Diplomacy.Withdrawal:
  description: A country or party withdraws from a treaty, a coalition or a territory.
  triggers: [withdraw, withdrawal, pull out, secede, sever]
  template: "{Party} withdrew from {Source}"
Disaster.Disappearance:
  description: People, a boat or a plane go missing.
  triggers: [missing, disappear, vanish]
  template: "{Victim} went missing in {Place}"
Disaster.Collapse:
  description: A building, bridge, dam or mine collapses.
  triggers: [collapse, cave in]
  template: "{Structure} collapsed in {Place} because of {Cause}"
Disaster.Drought:
  description: Dry or hot weather harms a region.
  triggers: [drought, famine, heat wave]
  template: "a drought hit {Victim} in {Place}"
Disaster.Earthquake:
  description: An earthquake of some magnitude strikes a region.
  triggers: [earthquake, quake, tremor, aftershock, tsunami]
  template: "an earthquake of {Magnitude} struck {Place}"
Disaster.Eruption:
  description: A volcano erupts with ash and lava.
  triggers: [erupt, eruption]
  template: "{Volcano} erupted in {Place}"
Disaster.Fire:
  description: A fire burns a building or a forest.
  triggers: [fire, blaze, wildfire, bushfire, burn]
  template: "a fire burned {Property} in {Place} because of {Cause}"
Disaster.Flood:
  description: Heavy rain or a river floods a region.
  triggers: [flood, flooding, inundate]
  template: "a flood hit {Place} because of {Cause}"
Disaster.Landslide:
  description: Mud, rock or snow buries a village or road.
  triggers: [landslide, mudslide, avalanche]
  template: "a landslide buried {Victim} in {Place}"
Disaster.Outage:
  description: Homes or users lose power or service.
  triggers: [outage, blackout, power cut]
  template: "an outage hit {Victim} in {Place} because of {Cause}"
Disaster.Rescue:
  description: Rescuers save survivors, miners or migrants.
  triggers: [rescue]
  template: "{Rescuer} rescued {Survivor} from {Place}"
Disaster.Shipwreck:
  description: A ship, boat or ferry sinks.
  triggers: [sink, capsize, shipwreck, run aground]
  template: "{Vessel} carrying {Passenger} sank in {Place}"
Disaster.Spill:
  description: Oil, gas, radiation or chemicals leak.
  triggers: [spill, leak, contaminate]
  template: "{Substance} leaked from {Source} in {Place}"
Disaster.Storm:
  description: A storm with strong winds hits a coast or region.
  triggers: [storm, hurricane, typhoon, cyclone, tornado, blizzard]
  template: "a storm named {Name} hit {Place}"
Economy.Decrease:
  description: Prices, shares, interest rates, taxes or output fall.
  triggers: [fall, drop, plunge, decline, cut, lower, shrink, downgrade]
  template: "{Measure} fell by {Amount} to {Level} in {Place}"
Economy.Increase:
  description: Prices, shares, interest rates, taxes or output rise.
  triggers: [rise, increase, surge, soar, hike, raise, grow, surpass]
  template: "{Measure} rose by {Amount} to {Level} in {Place}"
Health.Cases:
  description: A country reports new cases of a disease or virus.
  triggers: [new cases, first case, confirmed case, diagnose]
  template: "{Country} reported cases of {Disease}"
Health.Restriction:
  description: A government confines people, or declares an emergency.
  triggers: [lockdown, quarantine, curfew, state of emergency, martial law]
  template: "{Authority} imposed a lockdown on {Place} because of {Reason}"
Health.Vaccination:
  description: People are vaccinated against a disease.
  triggers: [vaccinate, vaccination, immunize]
  template: "{Authority} vaccinated {Patient} against {Disease} in {Place}"
Justice.Appeal:
  description: A party appeals against a verdict to a higher court.
  triggers: [appeal]
  template: "{Appellant} appealed against {Decision} to {Court}"
Justice.Fine:
  description: A regulator or court makes a company pay a penalty or damages.
  triggers: [fine, settlement, settle]
  template: "{Authority} fined {Offender} {Amount} for {Offence}"
Justice.Lawsuit:
  description: A plaintiff sues a company or government in court.
  triggers: [sue, lawsuit, file suit]
  template: "{Plaintiff} sued {Defendant} over {Matter} in {Court}"
Justice.Ruling:
  description: A court or judge decides a case.
  triggers: [rule, uphold, overturn, strike down, quash]
  template: "{Court} ruled on {Matter} in {Place}"
Justice.Seizure:
  description: Police or customs seize drugs, weapons or assets.
  triggers: [seize, confiscate, seizure, impound]
  template: "{Authority} seized {Goods} from {Owner} in {Place}"
Labour.Layoff:
  description: An employer cuts jobs and dismisses workers.
  triggers: [lay off, redundancy, job cuts, cut jobs, furlough]
  template: "{Employer} laid off {Workers} in {Place}"
Labour.Strike:
  description: Workers or a union stop work over pay.
  triggers: [strike, walkout, walk out, industrial action, stoppage]
  template: "{Workers} went on strike against {Employer} over {Demand} in {Place}"
Law.Approval:
  description: A parliament, government or regulator approves a bill, law, plan or drug.
  triggers: [approve, approval, pass, adopt, enact, authorize, legalize]
  template: "{Authority} approved {Measure} in {Place}"
Law.Ban:
  description: A government or authority forbids something.
  triggers: [ban, prohibit, outlaw, bar, block, restrict]
  template: "{Authority} banned {Target} in {Place}"
Law.Proposal:
  description: A government or lawmaker proposes a bill, plan or budget.
  triggers: [propose, proposal, introduce]
  template: "{Proposer} proposed {Measure} in {Place}"
Law.Rejection:
  description: A parliament or leader rejects a bill, offer or plan.
  triggers: [reject, veto, vote down, refuse]
  template: "{Authority} rejected {Measure}"
Law.Repeal:
  description: A government ends a law, ban or restriction.
  triggers: [repeal, lift, abolish, revoke, ease]
  template: "{Authority} lifted {Measure} in {Place}"
Law.Suspension:
  description: A government or organization suspends or cancels a programme, flight or match.
  triggers: [suspend, suspension, cancel, postpone, halt, delay]
  template: "{Authority} suspended {Activity} because of {Reason} in {Place}"
Law.Vote:
  description: A parliament, council or cabinet votes on a bill or motion.
  triggers: [vote]
  template: "{Voters} voted on {Measure}"
Politics.Candidacy:
  description: A politician enters the race for president or party leader.
  triggers: [candidacy, run for]
  template: "{Candidate} ran for {Office} in {Place}"
Politics.Coup:
  description: The military or parliament removes a government or president.
  triggers: [coup, overthrow, depose, topple, impeach, impeachment]
  template: "{Opponent} overthrew {Leader} in {Place}"
Politics.Election:
  description: Voters elect a president or parliament, or vote in a referendum.
  triggers: [election, elect, re-elect, referendum, primary, go to the polls]
  template: "{Voters} elected {Winner} as {Office} in {Place}"
Science.Discovery:
  description: Scientists, astronomers or archaeologists discover a species, planet or remains.
  triggers: [discover, discovery, unearth, detect, uncover]
  template: "{Discoverer} discovered {Finding} in {Place}"
Science.Publication:
  description: An organization or journal publishes a report, study or documents.
  triggers: [publish, publication]
  template: "{Publisher} published {Document} about {Topic}"
Science.Spaceflight:
  description: A rocket launches a satellite, spacecraft or astronauts into orbit.
  triggers: [launch, lift off, blast off, dock, spacewalk, land]
  template: "{Agency} launched {Spacecraft} from {Origin} to {Destination}"
Society.Apology:
  description: A leader or company apologizes for or admits a wrong.
  triggers: [apologize, apologise, apology, admit, confess]
  template: "{Speaker} apologized to {Recipient} for {Wrong}"
Society.Award:
  description: A person or film is given a prize or honour.
  triggers: [award, honour, honor, prize]
  template: "{Awarder} awarded {Prize} to {Winner} for {Achievement}"
Society.Ceremony:
  description: People celebrate, mourn or mark an anniversary.
  triggers: [celebrate, commemorate, ceremony, funeral, wedding, marry]
  template: "{Participant} celebrated {Occasion} in {Place}"
Society.Warning:
  description: An agency or official warns of a danger.
  triggers: [warn, warning, alert]
  template: "{Authority} warned {Recipient} of {Danger} in {Place}"
Sport.Record:
  description: An athlete sets a world record.
  triggers: [world record, new record]
  template: "{Athlete} set a record in {Discipline} in {Place}"
Competition.Win:
  description: A team, player or party wins a match, title, championship or election.
  triggers: [win, victory, clinch, triumph]
  template: "{Winner} won {Contest} against {Opponent} in {Place}"
